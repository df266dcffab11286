//! Go, in which the files of one folder share every top-level name.

use super::arrangement::FileArrangement;
use super::conventions::{Conventions, Linking, Vocabulary};
use super::definition::{Language, list, variables, words};
use super::failure::FailedBuild;
use super::go_module::{GoModules, SYNTAX};
use super::hints::{between, not_available};
use super::lexer::{Token, is_identifier, opens_with, tokens};
use super::names::{is_among, stem};
use super::outline::{Anchor, EntryPoint, Import, Outline};
use super::slips::{SlipRules, StatementEnd};
use super::warm_up::{Delivery, WarmUp};
use crate::text::path;

const KEYWORDS: &str = "break case chan const continue default defer else false float64 for func go if \
    int int32 int64 interface map nil range return string struct switch true type \
    var";

pub fn language() -> Language {
    Language {
        locate: words("env GOROOT"),
        version: words("version"),
        env: variables(
            "GOROOT={home} GOCACHE={scratch}/.gocache GO111MODULE=off GOTOOLCHAIN=local \
             CGO_ENABLED=0 GOMAXPROCS=2",
        ),
        compile: words(
            "{tool} build -buildmode=exe -tags ONLINE_JUDGE -ldflags=-w -o {binary} {sources}",
        ),
        out_of_memory: list(&["runtime: out of memory", "cannot allocate memory"]),
        hello: "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(\"hello\") }\n".into(),
        project_files: &["go.mod"],
        typical_build_ms: 1000,
        conventions: &Go,
        libraries: &GoModules,
        ..Language::with_tool("go", "go", "go", "Go (Debian: golang-go)")
    }
}

#[derive(Debug)]
struct Go;

impl Conventions for Go {
    fn slip_rules(&self) -> Option<&'static SlipRules> {
        Some(&SlipRules {
            statements: StatementEnd::LineBreak,
            empty_statement: "",
            has_generics: false,
            narrower: &[
                ("int64", "int32"),
                ("uint64", "uint32"),
                ("int", "int32"),
                ("float64", "float32"),
            ],
        })
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary { syntax: SYNTAX, keywords: KEYWORDS }
    }

    fn build_hint(&self, build: &FailedBuild) -> Option<String> {
        between(build.said, "cannot find package \"", "\"")
            .map(|package| not_available("package", package))
    }

    fn outline(&self, _name: &str, source: &str) -> Outline {
        let tokens: Vec<Token> = tokens(source, SYNTAX).collect();
        let texts: Vec<&str> = tokens.iter().map(|token| token.text).collect();
        let mut outline = Outline::default();
        let (mut depth, mut in_group) = (0usize, false);
        for (at, token) in tokens.iter().enumerate() {
            let ahead = &texts[at..];
            match ahead {
                ["(" | "{" | "[", ..] => depth += 1,
                [")" | "}" | "]", ..] => depth = depth.saturating_sub(1),
                _ if depth == 1 && in_group && token.opens_line => define(ahead, &mut outline),
                _ if depth > 0 => {}
                ["func", "main", "(", ..] => outline.entry_point = EntryPoint::Declared,
                ["func", "(", receiver @ ..] => outline.extends.extend(receiver_type(receiver)),
                ["func" | "var" | "const" | "type", names @ ..] => define(names, &mut outline),
                _ => {}
            }
            if depth == 0 {
                in_group = matches!(ahead, ["var" | "const" | "type", "(", ..]);
            }
        }
        outline.reads_input =
            texts.iter().any(|word| is_among(word, "Stdin Args Scan Scanf Scanln"));
        let embedded = source.lines().filter_map(|line| line.strip_prefix("//go:embed "));
        let embedded = embedded.flat_map(str::split_whitespace);
        outline.imports.extend(embedded.map(|path| Import::of(Anchor::File, path)));
        let used = texts.iter().filter(|text| is_identifier(text));
        outline.needs = used.map(|&name| name.into()).collect();
        outline
    }

    fn is_plainly_program(&self, text: &str) -> bool {
        opens_with(text, SYNTAX, "package") && self.outline("", text).entry_point.is_runnable()
    }

    fn linking(&self) -> Linking {
        Linking::Folder
    }

    fn without_entry_point(&self, source: &str) -> Option<String> {
        let tokens: Vec<Token> = tokens(source, SYNTAX).collect();
        let is_main = |run: &&[Token]| [run[0].text, run[1].text] == ["func", "main"];
        let span = tokens.windows(2).find(is_main)?[1].span();
        Some([&source[..span.start], "_", &source[span.end..]].concat())
    }

    /// Renames the files that Go would pass over, and builds the entry file's folder alone.
    fn arrange(&self, arrangement: &mut FileArrangement) {
        let folder = path::folder_of(&arrangement.files[0].name).to_owned();
        for index in 0..arrangement.files.len() {
            let file = &mut arrangement.files[index];
            let (own_folder, name) = path::split(&file.name);
            let is_test = stem(name).ends_with("_test");
            let is_passed_over = is_test || !name.starts_with(char::is_alphanumeric);
            file.is_compiled &= own_folder == folder && (index == 0 || !is_test);
            if file.is_compiled && is_passed_over {
                arrangement.use_stand_in_name(index);
            }
        }
    }

    fn warm_up(&self, _version: &str, _sources: &[&str]) -> Option<&'static WarmUp> {
        Some(&COMPILED_LIBRARY)
    }
}

/// Adds the `a, b` that `tokens` start with.
fn define(tokens: &[&str], outline: &mut Outline) {
    const MOST_NAMES: usize = 64;
    for pair in tokens.chunks(2).take(MOST_NAMES) {
        if is_identifier(pair[0]) && !matches!(pair[0], "init" | "_") {
            outline.defines.push(pair[0].into());
        }
        if pair.get(1) != Some(&",") {
            break;
        }
    }
}

/// The `T` of `t *T)`, `T)` or `t T[K])`.
fn receiver_type(tokens: &[&str]) -> Option<String> {
    let receiver = tokens.iter().take(4).take_while(|token| !matches!(**token, ")" | "["));
    receiver.last().map(|&name| name.into())
}

/// The parts of the standard library that solutions use, compiled.
static COMPILED_LIBRARY: WarmUp = WarmUp {
    product: ".gocache/",
    pays_from: 0,
    source_name: "warm.go",
    source: || {
        const PACKAGES: &str = "bufio bytes container/heap container/list fmt io math math/big \
                                math/bits os sort strconv strings";
        let imports = PACKAGES.split(' ').map(|name| format!("import _ \"{name}\"\n"));
        format!("package main\n{}func main() {{}}\n", String::from_iter(imports))
    },
    command: <[String]>::to_vec,
    delivery: Delivery::Copied,
};
