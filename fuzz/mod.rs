//! Coverage-guided fuzz targets for the grader's own parsers. `fuzz/run` builds and starts them.
//!
//! They are a module of the library, so that nothing has to be made public for them.

mod checker;
mod compare;
mod description;
mod roster;
mod shell;
mod sites;
mod source;
mod test_report;
mod yaml;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").unwrap_or_default().as_str() {
        "checker" => checker::check,
        "compare" => compare::check,
        "description" => description::check,
        "roster" => roster::check,
        "shell" => shell::check,
        "sites" => sites::check,
        "source" => source::check,
        "test_report" => test_report::check,
        "yaml" => yaml::check,
        other => panic!("FUZZ_TARGET names no target: `{other}`"),
    });

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
