//! The rules that keep the source readable, each with a control that shows it can fail.

mod analysis;
mod outline;

use std::path::Path;

use analysis::Crate;

/// A top-level module may use those after it.
const LAYERS: &str = "cli verify mutate stress generate grade judge build exec discover suite report \
                      gradebook program runner description reference config language cache compare score \
                      archive text model";

/// Ids that the manual's table of languages does not list.
const UNLISTED_LANGUAGES: [&str; 1] = ["build-script"];

fn this_crate() -> Crate {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    Crate::read(|file| std::fs::read_to_string(root.join(file)).ok())
}

fn crate_of(files: &[(&str, &str)]) -> Crate {
    Crate::read(|wanted| files.iter().find(|file| file.0 == wanted).map(|file| file.1.into()))
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

/// The first column of the first table under the manual's heading for languages.
fn language_ids() -> Vec<&'static str> {
    let manual = include_str!("../../docs/reference/configuration.md");
    let section = manual.lines().skip_while(|line| *line != "## Languages");
    let table = section.skip_while(|line| !line.starts_with('|'));
    let rows = table.take_while(|line| line.starts_with('|')).skip(2);
    let ids: Vec<_> = rows.map(|row| row.split('`').nth(1).unwrap()).collect();
    assert!(ids.contains(&"c") && ids.contains(&"python"), "the table was misread: {ids:?}");
    [&ids[..], &UNLISTED_LANGUAGES].concat()
}

#[test]
fn imports_point_down() {
    assert_none(this_crate().upward_imports(&LAYERS.split_whitespace().collect::<Vec<_>>()));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_none(this_crate().circles());
}

#[test]
fn a_type_is_implemented_in_its_own_file() {
    assert_none(this_crate().stray_impls());
}

#[test]
fn only_the_language_module_knows_language_ids() {
    assert_none(this_crate().strings_outside("language", &language_ids()));
}

#[test]
fn no_type_name_is_defined_twice() {
    assert_none(this_crate().repeated_type_names());
}

#[test]
fn an_upward_import_is_found() {
    let faults = |low| {
        let high = "pub use crate::low::Low; pub fn f() {}";
        crate_of(&[("lib.rs", "mod high; mod low;"), ("high.rs", high), ("low.rs", low)])
            .upward_imports(&["high", "absent", "low"])
    };
    for low in [
        "use crate::{high::f, low};",
        "use super::high;",
        "pub use crate::high::*;",
        "fn g() { println!(\"{:?}\", crate::high::f()) }",
        "pub struct Low; fn g(_: crate::high::Low) {}",
    ] {
        assert_eq!(faults(low), ["low.rs imports `high`"], "{low}");
    }
    assert_none(faults("pub struct Low; #[cfg(test)] use crate::high::f;"));
    let unplaced = crate_of(&[("lib.rs", "mod new {}")]).upward_imports(&["old"]);
    assert_eq!(unplaced, ["`new` is in no layer"]);
}

#[test]
fn every_circle_is_listed_with_its_items() {
    let circles = crate_of(&[
        ("lib.rs", "mod a; mod b; mod c; mod d; mod e; pub use c::*;"),
        ("a.rs", "use crate::b::B; use crate::d::D; pub struct A;"),
        ("b.rs", "pub struct B(super::C, super::Other);"),
        ("c.rs", "pub struct C(crate::a::A); pub struct Other;"),
        ("d.rs", "pub struct D(crate::e::E);"),
        ("e.rs", "pub struct E(Box<crate::d::D>);"),
    ])
    .circles();
    let long =
        "a circle of 3 files:\n  a.rs -> b.rs: B\n  b.rs -> c.rs: C, Other\n  c.rs -> a.rs: A";
    assert_eq!(circles, [long, "a circle of 2 files:\n  d.rs -> e.rs: E\n  e.rs -> d.rs: D"]);
}

#[test]
fn a_circle_is_made_by_naming_an_item_in_any_way_and_by_nothing_else() {
    let circles = |code: &str| {
        let parent = format!("mod child; pub struct Parent; {code}");
        let child = "use super::*; pub enum Child { One(Parent) } pub fn make() {} fn hidden() {}";
        crate_of(&[("lib.rs", "mod m;"), ("m/mod.rs", &parent), ("m/child.rs", child)]).circles()
    };
    for code in [
        "use child::Child;",
        "use self::child::{Child as Renamed};",
        "use child::Child::*;",
        "use child::{self as c}; fn f() { c::make() }",
        "fn f() { use child::make; }",
        "fn f() { child::Child::One(Parent); }",
        "fn f() { vec![0..crate::m::child::make()]; }",
        "pub use child::Child; fn f(_: Vec<Child>) {}",
        "pub use child::*; fn f() { assert!(make()) }",
        "mod inline { fn f() { super::child::make() } }",
        "#[cfg(not(test))] use child::Child;",
    ] {
        assert_eq!(circles(code).len(), 1, "{code}");
    }
    for code in [
        "",
        "pub use child::Child;",
        "pub(crate) use child::*;",
        "pub use child::make; fn f(make: u8) -> u8 { dbg!(make.make()); make }",
        "pub use child::*; use std::process::Child; fn f(_: Child) { hidden() }",
        "#[cfg(test)] mod tests { use super::child::Child; }",
        "#[cfg(test)] mod in_a_file_that_is_not_read;",
        "impl Parent { #[cfg(test)] fn f() { child::make() } }",
        "/// See [`child::Child`].\nfn f() {}",
    ] {
        assert_eq!(circles(code), [""; 0], "{code}");
    }
}

#[test]
fn an_impl_in_another_file_is_found() {
    let faults = |b| {
        let root = "mod a; mod b; pub use a::*;";
        let a = "pub struct A<T>(T); impl<T> A<T> {}";
        crate_of(&[("lib.rs", root), ("a.rs", a), ("b.rs", b)]).stray_impls()
    };
    for b in ["impl<T> crate::a::A<T> {}", "use crate::A as B; impl B<u8> {}"] {
        assert_eq!(faults(b), ["b.rs has an `impl A`, which belongs in a.rs"], "{b}");
    }
    assert_none(faults("impl Clone for crate::A<u8> {} #[cfg(test)] impl crate::A<u8> {}"));
}

#[test]
fn a_language_id_outside_its_module_is_found() {
    let faults = |judge| {
        let root = "mod judge; mod language { const ID: &str = \"go\"; }";
        crate_of(&[("lib.rs", root), ("judge.rs", judge)]).strings_outside("language", &["go", "C"])
    };
    for judge in [
        r#"fn f(id: &str) -> bool { id == "go" }"#,
        r#"fn f(id: &str) { match id { "go" => {} _ => {} } }"#,
        r#"fn f(id: &[u8]) -> bool { matches!(id, b"zig" | b"go") }"#,
        r#"struct S { #[arg(default_value = r"go")] id: String }"#,
    ] {
        assert_eq!(faults(judge), [r#"judge.rs has "go""#], "{judge}");
    }
    assert_none(faults(r#"extern "C" fn f() { "go on"; } #[cfg(test)] const ID: &str = "go";"#));
}

#[test]
fn a_repeated_type_name_is_found() {
    let faults = |b| {
        crate_of(&[("lib.rs", "mod a; mod b;"), ("a.rs", "struct Part;"), ("b.rs", b)])
            .repeated_type_names()
    };
    for b in ["enum Part {}", "type Part = u8;", "trait Part {}", "fn f() { struct Part; }"] {
        assert_eq!(faults(b), ["`Part` is defined in a.rs, b.rs"], "{b}");
    }
    assert_none(faults("#[cfg(test)] struct Part; impl Add for B { type Part = u8; }"));
    assert_none(faults("#[cfg(unix)] struct Either; #[cfg(not(unix))] struct Either;"));
}
