//! C++, as far as it differs from C.

use super::arrangement::FileArrangement;
use super::c::{self, C, gnu_command};
use super::c_hints;
use super::c_libraries::{Headers, LATER_STANDARDS, USUAL_STANDARD, in_standard};
use super::conventions::{Conventions, Linking, Vocabulary};
use super::definition::{Language, list, words};
use super::failure::{FailedBuild, FailedRun};
use super::outline::Outline;
use super::slips::{SlipRules, StatementEnd};
use super::warm_up::{Delivery, WarmUp};

const KEYWORDS: &str = "break case char const continue default do double else enum float for goto if \
    int long return short signed sizeof static struct switch typedef union \
    unsigned void while auto bool catch class delete false namespace new nullptr \
    operator private public template this throw true try using virtual";
const EXTENSIONS: &str = "cpp cc cxx c++";
const INCLUDE: &str = "#include <bits/stdc++.h>";
const PRECOMPILED: &str = "bits/stdc++.h.gch";

pub fn language() -> Language {
    Language {
        headers: words("h hpp hh hxx h++ inc tpp ipp"),
        compile: gnu_command(USUAL_STANDARD, "c++"),
        out_of_memory: list(&["std::bad_alloc"]),
        hello: "#include <iostream>\nint main() { std::cout << \"hello\\n\"; }\n".into(),
        project_files: c::PROJECT_FILES,
        typical_build_ms: 600,
        conventions: &Cpp,
        libraries: &Headers,
        ..Language::with_tool("cpp", EXTENSIONS, "g++ c++ clang++", "a C++ compiler (Debian: g++)")
    }
}

#[derive(Debug)]
struct Cpp;

impl Conventions for Cpp {
    fn slip_rules(&self) -> Option<&'static SlipRules> {
        Some(&SlipRules {
            statements: StatementEnd::Semicolon,
            empty_statement: ";",
            has_generics: true,
            narrower: c::NARROWER,
        })
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary { syntax: c::SYNTAX, keywords: KEYWORDS }
    }

    fn outline(&self, name: &str, source: &str) -> Outline {
        // Unlike C, it calls nothing that is undeclared.
        Outline { may_need: Vec::new(), ..c::outline(name, source, EXTENSIONS) }
    }

    fn is_plainly_program(&self, text: &str) -> bool {
        c::is_plainly_program(text) && c::looks_like_cpp(text)
    }

    fn builds_source_of(&self, id: &str) -> bool {
        id == "c"
    }

    fn linking(&self) -> Linking {
        C.linking()
    }

    fn hides_library(&self, path: &str) -> bool {
        C.hides_library(path)
    }

    fn forwarding_to(&self, path: &str) -> Option<String> {
        C.forwarding_to(path)
    }

    fn without_entry_point(&self, source: &str) -> Option<String> {
        C.without_entry_point(source)
    }

    fn arrange(&self, arrangement: &mut FileArrangement) {
        C.arrange(arrangement);
    }

    fn build_hint(&self, build: &FailedBuild) -> Option<String> {
        c_hints::for_standard(build).or_else(|| c_hints::for_build(build))
    }

    fn run_hint(&self, run: &FailedRun) -> Option<String> {
        C.run_hint(run)
    }

    fn add_flags(&self, compile: &mut Vec<String>, flags: &[String]) {
        C.add_flags(compile, flags);
    }

    fn contest_commands(&self, compile: &[String], compiler: &str) -> Vec<Vec<String>> {
        // By the names that older compilers know too.
        let stated = match compiler.rsplit_once("++").map(|(_, year)| year) {
            Some("" | "11") => Some("-std=gnu++11"),
            Some("14") => Some("-std=gnu++14"),
            Some("17") => Some(USUAL_STANDARD),
            Some("23") => Some(LATER_STANDARDS[1]),
            _ => None,
        };
        let others = LATER_STANDARDS.into_iter().chain([USUAL_STANDARD]);
        let standards = stated.into_iter().chain(others.filter(|&one| Some(one) != stated));
        standards.map(|standard| in_standard(compile, standard)).collect()
    }

    fn object_command(&self, compile: &[String]) -> Option<Vec<String>> {
        C.object_command(compile)
    }

    fn warm_up(&self, version: &str, sources: &[&str]) -> Option<&'static WarmUp> {
        let [source] = sources else { return None };
        // A program that could look for the header's file must not find it.
        let could_look = source.contains("gch") || source.contains("__has_include");
        let is_gcc = version.contains("Free Software Foundation");
        (is_gcc && !could_look && opens_with_include(source)).then_some(&PRECOMPILED_HEADER)
    }
}

static PRECOMPILED_HEADER: WarmUp = WarmUp {
    product: PRECOMPILED,
    pays_from: 4,
    source_name: "bits/all",
    source: || format!("{INCLUDE}\n"),
    command: |compile| {
        let is_flag = |word: &&String| {
            !["{sources}", "{entry}"].contains(&word.as_str()) && !word.starts_with("-l")
        };
        let flags =
            compile.iter().filter(is_flag).map(|word| word.replace("{binary}", PRECOMPILED));
        flags.chain(words("-c -x c++-header {entry}")).collect()
    },
    delivery: Delivery::Shown("-I{folder}"),
};

/// When nothing comes before the include, loading it precompiled is the same as reading it.
fn opens_with_include(source: &str) -> bool {
    let mut rest = source.trim_start();
    while let Some((_, close)) =
        [("//", "\n"), ("/*", "*/")].iter().find(|(open, _)| rest.starts_with(open))
    {
        match rest[2..].split_once(close) {
            // A backslash can splice lines, and so move the end of the comment.
            Some((comment, after)) if !comment.contains(['\\', '\r']) => rest = after.trim_start(),
            _ => return false,
        }
    }
    let line = rest.lines().next().unwrap_or_default();
    let line = line.split("//").next().unwrap_or_default();
    line.replace([' ', '\t'], "") == INCLUDE.replace(' ', "") && line.contains("<bits/stdc++.h>")
}

#[cfg(test)]
mod tests {
    use super::opens_with_include;

    #[test]
    fn only_comments_may_come_before_the_include() {
        for source in
            ["#include <bits/stdc++.h>\n", "// me\n/* x */\n#include<bits/stdc++.h> // all\n"]
        {
            assert!(opens_with_include(source), "{source}");
        }
        for before in
            ["#define int long long\n", "#pragma GCC target(\"avx2\")\n", "// \\\n", "int a;", "/*"]
        {
            assert!(
                !opens_with_include(&format!("{before}#include <bits/stdc++.h>\n")),
                "{before}"
            );
        }
    }
}
