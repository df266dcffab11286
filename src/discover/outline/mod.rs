//! What a source file offers to the files around it, and what it wants from them.

mod c;
mod go;
mod java;
mod modules;

use std::borrow::Cow;

use crate::language::defines_main;
pub use java::is_standard_type;
pub use modules::is_standard_module;

#[derive(Debug, Default)]
pub struct Outline {
    /// It has an entry point or, in a script, does more than define things.
    pub runnable: bool,
    /// It is written to be run even where another file uses it.
    pub standalone: bool,
    pub imports: Vec<Import>,
    /// Names that other files can use.
    pub defines: Vec<String>,
    /// Names that it uses and that another file has to define.
    pub needs: Vec<String>,
    /// Names that another file may define, but more likely the standard library does.
    pub may_need: Vec<String>,
    /// A Java package, with `/` for its dots.
    pub package: String,
}

#[derive(Debug)]
pub struct Import {
    pub anchor: Anchor,
    /// The first of these paths that exists is meant.
    pub candidates: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The folder of the importing file.
    File,
    /// The folder of the entry file, or the top of its package tree.
    Root,
    /// Wherever the compiler would look for `#include "..."`.
    IncludePath,
    /// The same for `#include <...>`, which seldom means a file of the program.
    SystemPath,
}

impl Import {
    fn of(anchor: Anchor, path: impl Into<String>) -> Self {
        Self { anchor, candidates: vec![path.into()] }
    }
}

/// Languages that can use each other's files share a family.
pub fn family(language: &str) -> &str {
    match language {
        "cpp" => "c",
        "pypy" => "python",
        other => other,
    }
}

pub fn outline(language: &str, name: &str, source: &str) -> Outline {
    let has_bare_returns = source.contains('\r') && !source.contains('\n');
    let source =
        &*if has_bare_returns { Cow::from(source.replace('\r', "\n")) } else { source.into() };
    let mut outline = match family(language) {
        "c" => c::outline(source, language == "c"),
        "java" => java::outline(source),
        "go" => go::outline(source),
        "rust" => modules::rust(name, source),
        "python" => modules::python(source),
        "javascript" => modules::javascript(source),
        _ => Outline { runnable: true, ..Outline::default() },
    };
    if let Some(has_main) = defines_main(language, source) {
        (outline.runnable, outline.standalone) = (has_main, has_main);
    }
    for names in [&mut outline.defines, &mut outline.needs, &mut outline.may_need] {
        names.sort_unstable();
        names.dedup();
        names.retain(|name| name != "main");
    }
    for names in [&mut outline.needs, &mut outline.may_need] {
        names.retain(|name| outline.defines.binary_search(name).is_err());
    }
    outline
}

fn is_identifier(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// The text of the string literal that `text` starts with, after any spaces.
fn quoted(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let inside = &text[1..];
    let end = inside.bytes().take(1024).position(|byte| byte == quote as u8)?;
    Some(&inside[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports(outline: &Outline) -> Vec<&str> {
        outline.imports.iter().map(|import| import.candidates[0].as_str()).collect()
    }

    #[test]
    fn c_needs_what_it_declares_and_does_not_define() {
        let source = "#include \"a.h\"\n#define F(x) \\\n g(x);\nextern int count; int total = 1, t[3];\n\
            static int own(void) { return 0; }\nint later(int), outside(int);\n\
            namespace n { struct S { void push(int); int size() const { return 1; } }; }\n\
            std::vector<int> v(100);\nint main() { int local(3); }\nint later(int x) { return x; }";
        let outline = outline("cpp", "a.cpp", source);
        assert_eq!(imports(&outline), ["a.h"]);
        assert_eq!(outline.needs, ["count", "outside", "push"]);
        assert_eq!(outline.defines, ["later", "t", "total"]);
    }

    #[test]
    fn java_needs_the_types_that_it_does_not_declare() {
        let source = "package app.dp; import java.util.*; import java.awt.Point; import lib.Io;\n\
            class Main { static class Node {} Node n; Point p; Table t; List<String> l; Io io; }";
        let outline = outline("java", "Main.java", source);
        assert_eq!(outline.package, "app/dp");
        assert_eq!(outline.defines, ["Main"]);
        assert_eq!(outline.needs, ["Io", "Table"]);
        assert_eq!(outline.may_need, ["List", "String"]);
        assert_eq!(imports(&outline), ["lib/Io.java"]);
    }

    #[test]
    fn a_python_module_that_only_defines_is_not_runnable() {
        let module =
            "import sys, a.b as c\nfrom . import d\nN = 10\n@cache\ndef f():\n    print(1)\n";
        let outline_of = |source: &str| outline("python", "m.py", source);
        assert_eq!(imports(&outline_of(module)), ["sys.py", "a.py", "a/b.py", "d.py"]);
        assert!(!outline_of(module).runnable);
        assert!(outline_of(&format!("{module}f()\n")).runnable);
        assert!(outline_of("import sys; x = 1; print(x)").runnable);
    }
}
