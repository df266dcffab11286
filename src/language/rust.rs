//! Rust, whose programs `rustc` builds. Cargo builds only the crates that they use.

use super::cargo::{Crates, missing_crate};
use super::conventions::{Conventions, Vocabulary, insert_before_sources};
use super::definition::{Language, list, words};
use super::failure::{FailedBuild, FailedRun};
use super::hints::{DEEP_RECURSION, not_available};
use super::lexer::{Token, opens_with, tokens};
use super::names::stem;
use super::outline::{Anchor, EntryPoint, Import, Outline};
use super::rust_source::SYNTAX;
use super::slips::{SlipRules, StatementEnd};
use crate::model::ByteSize;

const KEYWORDS: &str = "as break const continue else enum f64 false fn for i32 i64 if impl in let loop \
    match mut pub return self struct true u32 u64 use usize while";

pub fn language() -> Language {
    Language {
        locate: words("--print sysroot"),
        compile: words(
            "{tool} --edition 2021 -O -C codegen-units=1 -C strip=debuginfo --cap-lints allow \
             --cfg ONLINE_JUDGE --crate-name program -o {binary} {entry}",
        ),
        out_of_memory: list(&["memory allocation of"]),
        hello: "fn main() { println!(\"hello\"); }\n".into(),
        project_files: &["Cargo.toml"],
        typical_build_ms: 400,
        // rustc holds a static array in memory twice over, and its size is for the run to judge.
        build_memory_alone: Some(ByteSize::mib(4096)),
        conventions: &Rust,
        libraries: &Crates,
        ..Language::with_tool("rust", "rs", "rustc", "Rust (rustup, or Debian: rustc)")
    }
}

#[derive(Debug)]
struct Rust;

impl Conventions for Rust {
    fn slip_rules(&self) -> Option<&'static SlipRules> {
        Some(&SlipRules {
            statements: StatementEnd::Semicolon,
            empty_statement: ";",
            has_generics: true,
            narrower: &[
                ("i64", "i32"),
                ("u64", "u32"),
                ("i128", "i64"),
                ("u128", "u64"),
                ("f64", "f32"),
            ],
        })
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary { syntax: SYNTAX, keywords: KEYWORDS }
    }

    fn build_hint(&self, build: &FailedBuild) -> Option<String> {
        let name = missing_crate(build.said)?;
        // rustc says the same of an `io::stdin()` that lacks its `use`.
        let is_imported =
            ["use ", "crate "].iter().any(|word| build.source.contains(&format!("{word}{name}")));
        is_imported.then(|| not_available("crate", name))
    }

    fn run_hint(&self, run: &FailedRun) -> Option<String> {
        run.stderr.contains("has overflowed its stack").then(|| DEEP_RECURSION.into())
    }

    fn add_flags(&self, compile: &mut Vec<String>, flags: &[String]) {
        if let Some(at) = compile.iter().position(|word| word == "--cap-lints") {
            compile.drain(at..compile.len().min(at + 2));
        }
        insert_before_sources(compile, flags);
    }

    fn outline(&self, name: &str, source: &str) -> Outline {
        let mut outline = Outline::default();
        let tokens: Vec<Token> = tokens(source, SYNTAX).collect();
        outline.reads_input =
            tokens.iter().any(|token| matches!(token.text, "stdin" | "args" | "input"));
        for (at, run) in tokens.windows(3).enumerate() {
            let named = match [run[0].text, run[1].text, run[2].text] {
                ["mod", module, ";"] => {
                    outline.imports.insert(module_files(stem(name), module));
                    None
                }
                ["fn", "main", "("] => {
                    outline.entry_point = EntryPoint::Declared;
                    None
                }
                ["fn" | "struct", defined, _] => {
                    outline.defines.push(defined.into());
                    None
                }
                ["include" | "include_str" | "include_bytes", "!", "("] | ["[", "path", "="] => {
                    tokens.get(at + 3)
                }
                _ => None,
            };
            if let Some(path) = named.and_then(Token::quoted) {
                outline.imports.insert(Import::of(Anchor::File, path));
            }
        }
        outline
    }

    fn is_plainly_program(&self, text: &str) -> bool {
        opens_with(text, SYNTAX, "use fn mod extern const # macro_rules struct")
            && self.outline("", text).entry_point.is_runnable()
    }
}

fn module_files(parent: &str, module: &str) -> Import {
    let candidates = vec![
        format!("{parent}/{module}.rs"),
        format!("{parent}/{module}/mod.rs"),
        format!("{module}.rs"),
        format!("{module}/mod.rs"),
    ];
    Import { anchor: Anchor::File, candidates }
}
