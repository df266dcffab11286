//! C, and all that C++ shares with it: includes, and the names that the linker will look for.

use std::collections::HashSet;

use super::arrangement::FileArrangement;
use super::c_hints;
use super::conventions::{Conventions, Linking, Vocabulary};
use super::definition::{Language, words};
use super::failure::{FailedBuild, FailedRun};
use super::lexer::{C_LIKE, Syntax, Token, is_identifier, texts, tokens};
use super::names::{extension_of, is_among, stem};
use super::outline::{Anchor, EntryPoint, Import, Outline};
use super::slips::{SlipRules, StatementEnd};
use crate::text::path;

const KEYWORDS: &str = "break case char const continue default do double else enum float for goto if \
    int long return short signed sizeof static struct switch typedef union \
    unsigned void while";
pub(super) const SYNTAX: Syntax = Syntax { long_quotes: &[("R\"(", ")\"")], ..C_LIKE };
/// With `ll`, the usual name for `long long`.
pub(super) const NARROWER: &[(&str, &str)] = &[
    ("long long int", "int"),
    ("long long", "int"),
    ("long double", "double"),
    ("long int", "int"),
    ("long", "int"),
    ("ll", "int"),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("__int128", "long long"),
    ("double", "float"),
];
const LONGEST_PATH: usize = 1024;
const EXTENSIONS: &str = "c";
pub(super) const PROJECT_FILES: &[&str] = &["CMakeLists.txt", "Makefile", "makefile"];

pub fn language() -> Language {
    Language {
        headers: words("h"),
        compile: gnu_command("-std=gnu11 {old_c}", "c"),
        hello: "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n".into(),
        project_files: PROJECT_FILES,
        conventions: &C,
        libraries: &super::c_libraries::Headers,
        ..Language::with_tool("c", EXTENSIONS, "gcc cc clang", "a C compiler (Debian: gcc)")
    }
}

/// The compile command. It links dynamically: many systems have no static libc, and the link is several times faster.
pub(super) fn gnu_command(flags: &str, dialect: &str) -> Vec<String> {
    // Arrays past 2 GiB should meet the memory limit, not the linker.
    let model = if cfg!(target_arch = "x86_64") { "-mcmodel=medium" } else { "" };
    words(&format!(
        "{{tool}} {flags} -O2 -pipe {model} -DONLINE_JUDGE -DBOJ {{error_limit}} -I. \
         -o {{binary}} -x {dialect} {{sources}} -lm -pthread"
    ))
}

/// A compile command with `EVAL` in place of the macros of online judges, if it has those.
pub fn with_macro_of_cms(compile: &[String]) -> Vec<String> {
    let kept = compile.iter().filter(|word| *word != "-DBOJ");
    kept.map(|word| if word == "-DONLINE_JUDGE" { "-DEVAL".into() } else { word.clone() }).collect()
}

#[derive(Debug)]
pub(super) struct C;

impl Conventions for C {
    fn slip_rules(&self) -> Option<&'static SlipRules> {
        Some(&SlipRules {
            statements: StatementEnd::Semicolon,
            empty_statement: ";",
            has_generics: false,
            narrower: NARROWER,
        })
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary { syntax: SYNTAX, keywords: KEYWORDS }
    }

    fn outline(&self, name: &str, source: &str) -> Outline {
        outline(name, source, EXTENSIONS)
    }

    fn linking(&self) -> Linking {
        Linking::Symbols
    }

    /// Whether it would be found before a system header, as the program's top is searched first.
    fn hides_library(&self, path: &str) -> bool {
        const HEADERS: &str = "assert.h ctype.h errno.h float.h limits.h locale.h math.h \
            memory.h sched.h search.h signal.h stdbool.h stddef.h stdint.h stdio.h stdlib.h \
            string.h strings.h time.h unistd.h features.h endian.h wchar.h";
        is_among(path::split(path).1, HEADERS)
    }

    fn forwarding_to(&self, path: &str) -> Option<String> {
        (!path.contains(['"', '\n', '\r'])).then(|| format!("#include \"{path}\"\n"))
    }

    fn without_entry_point(&self, source: &str) -> Option<String> {
        let tokens: Vec<Token> = tokens(source, SYNTAX).collect();
        let (mut renamed, mut copied) = (String::new(), 0);
        for at in (0..tokens.len()).filter(|&at| is_main(&tokens, at)) {
            renamed.extend([&source[copied..tokens[at].start], "main_replaced_by_driver"]);
            copied = tokens[at].span().end;
        }
        (copied > 0).then(|| renamed + &source[copied..])
    }

    /// Leaves out of the build each source that another file includes.
    fn arrange(&self, arrangement: &mut FileArrangement) {
        if arrangement.files.iter().skip(1).all(|file| !file.is_compiled) {
            return;
        }
        let mut included = HashSet::new();
        for file in &arrangement.files {
            for import in preprocess(file.text.unwrap_or_default()).includes {
                let folders = [path::folder_of(&file.name), ""];
                included.extend(folders.map(|from| path::resolve(from, &import.candidates[0])));
            }
        }
        for file in &mut arrangement.files[1..] {
            file.is_compiled &= !included.contains(&Some(file.name.clone()));
        }
    }

    /// Last, where they override the usual ones and libraries follow what needs them.
    fn add_flags(&self, compile: &mut Vec<String>, flags: &[String]) {
        if flags.iter().any(|flag| flag.ends_with(".a") || flag.ends_with(".so")) {
            // They would be taken for source.
            compile.extend(words("-x none"));
        }
        compile.extend_from_slice(flags);
    }

    fn object_command(&self, compile: &[String]) -> Option<Vec<String>> {
        let at = compile.windows(2).position(|pair| pair == ["-o", "{binary}"])?;
        Some([&compile[..at], &["-c".into()], &compile[at + 2..]].concat())
    }

    fn build_hint(&self, build: &FailedBuild) -> Option<String> {
        if looks_like_cpp(build.source) {
            return Some("This looks like C++ in a .c file: name it .cpp.".into());
        }
        c_hints::for_build(build)
    }

    fn run_hint(&self, run: &FailedRun) -> Option<String> {
        c_hints::for_run(run)
    }

    fn is_plainly_program(&self, text: &str) -> bool {
        is_plainly_program(text) && !looks_like_cpp(text)
    }
}

/// Whether a text has a directive, or declares something, as no data file does.
pub fn reads_as_header(text: &str) -> bool {
    texts(text, SYNTAX).windows(2).any(|pair| match pair {
        ["#", directive] => is_among(directive, "include define pragma ifndef"),
        [")", "{" | ";"] | ["}", ";"] => true,
        _ => false,
    })
}

pub(super) fn looks_like_cpp(source: &str) -> bool {
    let is_cpp = |word: &&str| is_among(word, "namespace iostream cout cstdio stdc template std");
    texts(source, SYNTAX).iter().any(is_cpp)
}

/// Whether the text is plainly a program in C or in C++.
pub(super) fn is_plainly_program(text: &str) -> bool {
    let opening: Vec<&str> = tokens(text, SYNTAX).take(2).map(|token| token.text).collect();
    let opens_as_code = match opening[..] {
        ["#", directive] => is_among(directive, "include define pragma if ifdef ifndef"),
        ["main", "("] => text.trim_end().ends_with('}'),
        // Old C lets a global go without its type too, as in `n;main(){`.
        [name, ";" | "," | "[" | "="] => is_identifier(name) && has_untyped_main(text),
        [word, _] => is_among(word, "int void using typedef signed int32_t long char"),
        _ => false,
    };
    opens_as_code && preprocess(text).entry_point.is_runnable()
}

fn has_untyped_main(text: &str) -> bool {
    texts(text, SYNTAX).windows(3).any(|run| matches!(run, [";" | "}", "main", "("]))
        && text.trim_end().ends_with('}')
}

/// The outline of a C or C++ file. `extensions` are those of the sources that may implement a header.
pub(super) fn outline(name: &str, source: &str, extensions: &str) -> Outline {
    const READING: &str = "scanf scanf_s cin wcin stdin STDIN_FILENO getchar getchar_unlocked gets \
        gets_s getline read argv";
    let Preprocessed { includes, code, entry_point } = preprocess(source);
    // A `main` that only declares `argv` mentions it once. Macros may read too.
    let reading: Vec<&str> =
        texts(source, SYNTAX).into_iter().filter(|word| is_among(word, READING)).collect();
    let reads_input = !matches!(reading[..], [] | ["argv"]);
    let mut outline = Outline { entry_point, reads_input, ..Outline::default() };
    outline.imports.extend(includes);
    if !extension_of(name).is_some_and(|extension| is_among(&extension, extensions)) {
        let paths = ["", "../src/"].into_iter().flat_map(|folder| {
            extensions.split(' ').map(move |end| format!("{folder}{}.{end}", stem(name)))
        });
        outline
            .imports
            .insert(Import { anchor: Anchor::Implementation, candidates: paths.collect() });
    }
    // C lets a file call a function that it never declared.
    let calls = code.windows(2).filter(|pair| pair[1] == "(" && is_identifier(pair[0]));
    outline.may_need = calls.map(|pair| pair[0].into()).collect();
    let private = read_declarations(&code, &mut outline);
    outline.needs.retain(|name| !private.contains(name));
    outline.may_need.retain(|name| !private.contains(name));
    outline
}

fn is_main(tokens: &[Token], at: usize) -> bool {
    let before = at.checked_sub(1).map_or("", |before| tokens[before].text);
    let follows_access =
        matches!(before, "." | ":") || (before == ">" && at > 1 && tokens[at - 2].text == "-");
    // Without a type before it, `main` follows whatever ends the line above.
    let is_member = follows_access && !tokens[at].opens_line;
    tokens[at].text == "main"
        && tokens.get(at + 1).is_some_and(|next| next.text == "(")
        && !is_member
}

#[derive(Default)]
struct Preprocessed<'a> {
    includes: Vec<Import>,
    /// The tokens outside directives.
    code: Vec<&'a str>,
    entry_point: EntryPoint,
}

fn preprocess(source: &str) -> Preprocessed<'_> {
    let tokens: Vec<Token> = tokens(source, SYNTAX).collect();
    let mut found = Preprocessed::default();
    let (mut conditions, mut in_directive) = (0usize, false);
    for (at, token) in tokens.iter().enumerate() {
        if token.opens_line {
            in_directive = token.text == "#";
        }
        let is_call = at > 0 && !token.opens_line && matches!(tokens[at - 1].text, "return" | "=");
        if is_main(&tokens, at) && !is_call {
            let is_certain = conditions == 0 && !in_directive;
            let own = if is_certain { EntryPoint::Declared } else { EntryPoint::Possible };
            found.entry_point = found.entry_point.max(own);
        }
        if !in_directive {
            found.code.push(token.text);
        } else if token.opens_line {
            match tokens.get(at + 1).map_or("", |word| word.text) {
                "if" | "ifdef" | "ifndef" => conditions += 1,
                "endif" => conditions = conditions.saturating_sub(1),
                "include" => {
                    found.includes.extend(tokens.get(at + 2).and_then(|t| include(source, t)))
                }
                _ => {}
            }
        }
    }
    found
}

fn include(source: &str, target: &Token) -> Option<Import> {
    if let Some(path) = target.quoted() {
        return Some(Import::of(Anchor::IncludePath, path));
    }
    let rest = source[target.start..].strip_prefix('<')?;
    let path = &rest[..rest.bytes().take(LONGEST_PATH).position(|byte| byte == b'>')?];
    // `<queue>` is the library's, even beside a file of that name.
    path.contains(['.', '/']).then(|| Import::of(Anchor::SystemPath, path))
}

/// Reads what stands outside function bodies. Returns the names defined for this file alone.
fn read_declarations(tokens: &[&str], outline: &mut Outline) -> HashSet<String> {
    let mut private = HashSet::new();
    // For each open brace, the type that it began. A namespace's has none.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let mut statement = Statement::default();
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let owner = scopes.last().copied().flatten();
        match token {
            "(" => {
                // `vector<int> v(100);` makes an object; a function's brackets begin with a type.
                let declares = tokens.get(at + 1).is_some_and(|&t| t == ")" || is_identifier(t));
                if declares && !statement.in_initialiser && statement.function.is_empty() {
                    statement.function = names_before(tokens, at, owner);
                } else if declares && !statement.in_initialiser {
                    statement.others.extend(names_before(tokens, at, owner));
                }
                at = closing(tokens, at, "(", ")");
            }
            "operator" => {
                statement.function = names_before(tokens, at + 1, owner);
                // Its symbol may be `=` or `[]`, which mean something else below.
                at += tokens[at + 1..].iter().take(3).take_while(|&&t| t != "(").count();
            }
            "=" | "[" | "," | ";" => {
                if !statement.in_initialiser && owner.is_none() && statement.function.is_empty() {
                    statement.variables.extend(names_before(tokens, at, None));
                }
                match token {
                    "[" => at = closing(tokens, at, "[", "]"),
                    ";" => std::mem::take(&mut statement).end(outline),
                    _ => statement.in_initialiser = token == "=",
                }
            }
            "{" if statement.function.is_empty() && statement.opens_scope() => {
                scopes.push(std::mem::take(&mut statement).type_name);
            }
            "{" => {
                at = closing(tokens, at, "{", "}");
                if !statement.function.is_empty() {
                    let Statement { function, is_private, .. } = std::mem::take(&mut statement);
                    if owner.is_some() || is_private {
                        private.extend(function);
                    } else {
                        outline.defines.extend(function);
                    }
                }
            }
            "}" => {
                let is_private = scopes.pop().flatten().is_some();
                statement = Statement { is_private, ..Statement::default() };
            }
            "static" if owner.is_some() => {}
            "static" | "inline" | "typedef" | "using" | "template" | "constexpr" => {
                statement.is_private = true;
            }
            "extern" => statement.is_extern = true,
            "namespace" => statement.names_namespace = true,
            "struct" | "class" | "union" => statement.type_name = tokens.get(at + 1).copied(),
            _ => {}
        }
        at += 1;
    }
    private
}

/// What the linker may call the name that ends at `end`. Two types' methods of one name differ.
fn names_before(tokens: &[&str], end: usize, owner: Option<&str>) -> Vec<String> {
    match (&tokens[..end], owner) {
        ([.., name], _) if !is_identifier(name) => Vec::new(),
        ([.., name], Some(owner)) => vec![qualified(owner, name)],
        // The scope may be a namespace, in which the name is declared bare.
        ([.., scope, ":", ":", name] | [.., scope, ":", ":", "~", name], None) => {
            vec![qualified(scope, name), (*name).into()]
        }
        ([.., name], None) => vec![(*name).into()],
        ([], _) => Vec::new(),
    }
}

/// The scope is cut short, so that a long one with many members takes no more than linear room.
fn qualified(scope: &str, name: &str) -> String {
    format!("{scope:.64}::{name}")
}

#[derive(Default)]
struct Statement<'a> {
    /// The names of the first function that it declares or defines.
    function: Vec<String>,
    /// Those of any further functions that it declares.
    others: Vec<String>,
    variables: Vec<String>,
    type_name: Option<&'a str>,
    in_initialiser: bool,
    is_private: bool,
    is_extern: bool,
    names_namespace: bool,
}

impl Statement<'_> {
    fn opens_scope(&self) -> bool {
        !self.in_initialiser && (self.names_namespace || self.type_name.is_some() || self.is_extern)
    }

    fn end(self, outline: &mut Outline) {
        if self.is_private {
            return;
        }
        outline.needs.extend(self.function.into_iter().chain(self.others));
        let names = if self.is_extern { &mut outline.needs } else { &mut outline.defines };
        names.extend(self.variables);
    }
}

/// The position of the bracket that closes the one at `start`.
fn closing(tokens: &[&str], start: usize, open: &str, close: &str) -> usize {
    let mut depth = 0;
    let found = tokens[start..].iter().position(|&token| {
        depth += i32::from(token == open) - i32::from(token == close);
        depth == 0
    });
    found.map_or(tokens.len(), |offset| start + offset)
}
