//! Python 3, under CPython or PyPy.

use std::collections::{BTreeSet, HashMap};

use super::arrangement::{FileArrangement, STAND_IN_STEM};
use super::conventions::{Conventions, Vocabulary};
use super::definition::{LITTLE_DATA, Language, list, variables, words};
use super::failure::{FailedBuild, FailedRun};
use super::hints::{between, not_available};
use super::lexer::{Syntax, Token, TokenKind, is_identifier, tokens};
use super::names::{is_among, stem};
use super::outline::{Anchor, EntryPoint, Import, Outline};
use super::script_libraries::PythonPackages;
use super::shebang::Shebang;
use super::slips::{SlipRules, StatementEnd};
use crate::model::ByteSize;
use crate::text::path;

const KEYWORDS: &str = "False None True and as break class continue def del elif else except finally \
    for from global if import in is lambda not or pass raise return try while with \
    yield";
const SYNTAX: Syntax = Syntax {
    line_comment: "#",
    has_block_comments: false,
    long_quotes: &[("\"\"\"", "\"\"\""), ("'''", "'''")],
    has_apostrophe_strings: true,
};
/// Bounds on the modules of one file. Every name that is imported from one repeats its own.
const MOST_MODULES: usize = 1000;
const MOST_NAME_PARTS: usize = 16;
const LONGEST_NAME_PART: usize = 64;
const NO_PYTHON_2: &str = "Python 2 is not supported";
const LAUNCHER: &str = "_launcher_.py";

pub fn cpython() -> Language {
    const SYNTAX_CHECK: &str = "import sys\nsys.tracebacklimit = 0\n\
        compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
    Language {
        package_codes: &["python3", "python3numpy"],
        locate: list(&[
            "-Ic",
            "import sys; print(sys.executable, sys.base_prefix, sys.prefix, sep='\\n')",
        ]),
        paths: words("/etc/python3* /etc/pypy3"),
        env: variables("PYTHONUTF8=1 PYTHONHASHSEED=0 OPENBLAS_NUM_THREADS=1"),
        compile: list(&["{tool}", "-ISc", SYNTAX_CHECK, "{entry}"]),
        run: words("{tool} -B -s {dir}/{entry}"),
        out_of_memory: list(&["MemoryError"]),
        hello: "print('hello')\n".into(),
        faster_twin: Some("pypy"),
        typical_build_ms: 20,
        // The interpreter itself holds about 3 MiB.
        little_data: ByteSize(LITTLE_DATA.0 + (3 << 20)),
        conventions: &Python,
        libraries: &PythonPackages { standard_modules: STANDARD_MODULES },
        ..Language::with_tool("python", "py py3", "python3 python", "Python 3 (Debian: python3)")
    }
}

pub fn pypy() -> Language {
    Language {
        id: "pypy".into(),
        package_codes: &["python3", "python3numpy", "python"],
        own_extensions: &["pypy"],
        tools: words("pypy3 pypy"),
        install: "PyPy 3 (Debian: pypy3)".into(),
        faster_twin: None,
        typical_build_ms: 60,
        little_data: LITTLE_DATA,
        ..cpython()
    }
}

#[derive(Debug)]
struct Python;

impl Conventions for Python {
    fn slip_rules(&self) -> Option<&'static SlipRules> {
        Some(&SlipRules {
            statements: StatementEnd::LineBreak,
            empty_statement: "pass",
            has_generics: false,
            narrower: &[],
        })
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary { syntax: SYNTAX, keywords: KEYWORDS }
    }

    fn outline(&self, name: &str, source: &str) -> Outline {
        let tokens: Vec<Token> = tokens(source, SYNTAX).collect();
        let mut outline = read_top_level(source, &tokens);
        match stem(name) {
            "__main__" => outline.entry_point = EntryPoint::Declared,
            "__init__" => outline.entry_point = EntryPoint::Absent,
            _ => {}
        }
        outline.reads_input =
            tokens.windows(3).any(|run| match [run[0].text, run[1].text, run[2].text] {
                ["open" | "read", "(", "0"] => true,
                [a, b, _] => [a, b]
                    .iter()
                    .any(|word| is_among(word, "input raw_input stdin fileinput argv argparse")),
            });
        let sets_path =
            tokens.windows(3).any(|t| [t[0].text, t[1].text, t[2].text] == ["sys", ".", "path"]);
        let absolute = if sets_path { Anchor::Anywhere } else { Anchor::RootOrAbove };
        outline.imports.extend(modules(&tokens).iter().flat_map(|m| m.imports(absolute)));
        // It may run or read another script by its file's name.
        let scripts = tokens.iter().filter_map(Token::quoted).filter(|text| text.ends_with(".py"));
        outline.imports.extend(scripts.map(|script| Import::of(Anchor::File, script)));
        outline
    }

    /// It prints, and no two names stand side by side as the words of prose do.
    fn is_plainly_program(&self, text: &str) -> bool {
        const KEYWORDS: &str = "and as assert async await class def del elif else except for from \
            global if import in is lambda nonlocal not or raise return while with yield match case";
        let tokens: Vec<Token> = tokens(text, SYNTAX).collect();
        let is_name = |token: &Token| is_identifier(token.text) && !is_among(token.text, KEYWORDS);
        let is_prose = |pair: &[Token]| pair.iter().all(is_name) && !pair[1].opens_line;
        let prints =
            |pair: &[Token]| matches!([pair[0].text, pair[1].text], ["print" | "write", "("]);
        tokens.windows(2).any(prints) && !tokens.windows(2).any(is_prose)
    }

    fn hides_library(&self, path: &str) -> bool {
        is_standard_module(module_at(path).1)
    }

    fn arrange(&self, arrangement: &mut FileArrangement) {
        let imported: Vec<Vec<Module>> = (arrangement.files.iter())
            .map(|file| modules(&tokens(file.text.unwrap_or_default(), SYNTAX).collect::<Vec<_>>()))
            .collect();
        // `random.py` must not be what its own `import random` finds.
        let own = stem(path::split(&arrangement.files[0].name).1);
        let names_entry = |module: &Module| module.dots == 0 && module.parts.first() == Some(&own);
        let is_imported = imported[1..].iter().flatten().any(names_entry);
        if !is_imported && (is_standard_module(own) || imported[0].iter().any(names_entry)) {
            arrangement.use_stand_in_name(0);
        }
        add_launcher(arrangement, &imported);
    }

    /// Its build only checks the syntax.
    fn add_flags(&self, _compile: &mut Vec<String>, _flags: &[String]) {}

    fn objection_to(&self, shebang: &Shebang) -> Option<&'static str> {
        shebang.name().starts_with("python2").then_some(NO_PYTHON_2)
    }

    fn objection_to_compiler(&self, name: &str) -> Option<&'static str> {
        name.ends_with('2').then_some(NO_PYTHON_2)
    }

    fn other_dialect(&self, source: &str) -> Option<&'static str> {
        let is_declared = |line: &str| {
            line.starts_with('#') && line.to_lowercase().replace(' ', "").contains("python2")
        };
        let mut printed =
            source.lines().filter_map(|line| line.trim_start().strip_prefix("print "));
        let uses = |words| tokens(source, SYNTAX).any(|token| is_among(token.text, words));
        let is_python_2 = source.lines().take(3).any(is_declared)
            || printed.any(|rest| !rest.trim_start().starts_with(['(', '=']))
            || (uses("raw_input xrange") && !uses("NameError version_info six"));
        is_python_2.then_some("Python 2")
    }

    fn tells_of_missing_library(&self, errors: &str) -> bool {
        errors.contains("ModuleNotFoundError")
    }

    fn build_hint(&self, build: &FailedBuild) -> Option<String> {
        let hint = "This looks like Python 2: programs run under Python 3.";
        self.other_dialect(build.source).map(|_| hint.into())
    }

    fn run_hint(&self, run: &FailedRun) -> Option<String> {
        let error = run.stderr.lines().next_back()?;
        if let Some(module) = between(error, "ModuleNotFoundError: No module named '", "'") {
            return Some(format!(
                "{} What `pip install --user` put in a home folder is not seen there. Whoever grades can \
                 use a virtual environment that has it, or name its folder in grader.toml under \
                 [language.python], in `paths` and in `env.PYTHONPATH`.",
                not_available("module", module)
            ));
        }
        Some(match error.split(':').next()? {
            "EOFError" if error.contains("reading a line") => {
                "`input()` was called after the last line of the input. One that only waits for Enter must go.".into()
            }
            "NameError" => {
                let name = between(error, "name '", "'").filter(|name| is_among(name, "raw_input xrange"))?;
                format!("`{name}` is Python 2's, and programs run under Python 3.")
            }
            "RecursionError" => "A recursion never ends, or needs `sys.setrecursionlimit` for more stack.".into(),
            _ => return None,
        })
    }
}

/// Those that solutions often import, and those that they import in turn.
const STANDARD_MODULES: &str = "sys os io re math cmath heapq bisect queue array string random copy \
    collections itertools functools operator decimal fractions statistics time datetime \
    calendar typing dataclasses enum json hashlib base64 struct numbers threading graphlib \
    abc ast binascii codecs contextlib contextvars copyreg csv dis fnmatch gettext glob \
    importlib inspect keyword linecache locale logging opcode pathlib pickle pkgutil platform \
    pprint reprlib runpy select selectors shutil signal socket stat subprocess tempfile \
    textwrap token tokenize traceback types unicodedata warnings weakref";

fn is_standard_module(name: &str) -> bool {
    is_among(name, STANDARD_MODULES)
}

/// The folder from which the file at `path` is imported, and the name under which it is.
fn module_at(path: &str) -> (&str, &str) {
    match path::split(path) {
        (package, "__init__.py") => path::split(package),
        (folder, name) => (folder, stem(name)),
    }
}

/// What a file defines, and whether it does anything else.
fn read_top_level(source: &str, tokens: &[Token]) -> Outline {
    let mut outline = Outline::default();
    let mut is_top_level = true;
    for statement in statements(tokens) {
        let first = statement[0];
        if first.opens_line {
            is_top_level = first.start == 0 || source[..first.start].ends_with('\n');
        }
        let does = match first.text {
            _ if !is_top_level => EntryPoint::Absent,
            "def" | "class" => {
                outline.defines.extend(statement.get(1).map(|name| name.text.into()));
                EntryPoint::Absent
            }
            "if" if statement.iter().any(|token| token.text == "__name__") => EntryPoint::Declared,
            "if" | "for" | "while" | "with" | "try" => EntryPoint::Possible,
            "import" | "from" | "@" | "async" | "pass" => EntryPoint::Absent,
            _ if is_docstring(statement) || is_assignment(statement) => EntryPoint::Absent,
            _ => EntryPoint::Possible,
        };
        outline.entry_point = outline.entry_point.max(does);
    }
    outline
}

fn nesting_change(token: &Token) -> isize {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// The runs of tokens between line breaks and semicolons outside brackets. None is empty.
fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0;
    tokens.chunk_by(move |last, next| {
        depth = (depth + nesting_change(last)).max(0);
        depth > 0 || !(next.opens_line || last.text == ";")
    })
}

fn is_docstring(statement: &[Token]) -> bool {
    statement.len() <= 2 && statement.last().is_some_and(|last| last.kind == TokenKind::Literal)
}

fn is_assignment(statement: &[Token]) -> bool {
    let mut depth = 0;
    statement.windows(3).any(|run| {
        depth += nesting_change(&run[0]);
        let is_comparison = matches!(run[0].text, "=" | "!" | "<" | ">") || run[2].text == "=";
        depth == 0 && run[1].text == "=" && !is_comparison
    })
}

/// A module as an import names it.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Module<'a> {
    /// How many packages up it starts. 0 for an absolute name.
    dots: usize,
    parts: Vec<&'a str>,
}

impl<'a> Module<'a> {
    /// Reads the name that `tokens` start with, and returns what follows it too.
    fn parse<'t>(tokens: &'t [Token<'a>]) -> (Self, &'t [Token<'a>]) {
        let dots = tokens.iter().take_while(|token| token.text == ".").count();
        let (mut module, mut rest) = (Self { dots, parts: Vec::new() }, &tokens[dots..]);
        while let [name, after @ ..] = rest
            && is_identifier(name.text)
            && !matches!(name.text, "import" | "from")
        {
            module.push(name.text);
            match after {
                [dot, more @ ..] if dot.text == "." => rest = more,
                _ => return (module, after),
            }
        }
        (module, rest)
    }

    fn push(&mut self, part: &'a str) {
        if self.parts.len() < MOST_NAME_PARTS && part.len() <= LONGEST_NAME_PART {
            self.parts.push(part);
        }
    }

    /// The files that importing it runs: for `a.b`, that of `a` and that of `a.b`.
    fn imports(&self, absolute: Anchor) -> Vec<Import> {
        let anchor = if self.dots == 0 { absolute } else { Anchor::File };
        let mut path = "../".repeat(self.dots.min(MOST_NAME_PARTS).saturating_sub(1));
        let mut imports = Vec::new();
        if self.dots > 0 {
            imports.push(Import::of(anchor, format!("{path}__init__.py")));
        }
        for part in &self.parts {
            path.push_str(part);
            let candidates = vec![format!("{path}/__init__.py"), format!("{path}.py")];
            imports.push(Import { anchor, candidates });
            path.push('/');
        }
        imports
    }
}

/// Every module that the file may import. In `from a import b`, `b` may be one too.
fn modules<'a>(tokens: &[Token<'a>]) -> Vec<Module<'a>> {
    let mut found = BTreeSet::new();
    let mut rest = tokens;
    while let [first, after @ ..] = rest
        && found.len() < MOST_MODULES
    {
        rest = match (first.text, after) {
            ("import", _) => read_names(&Module::default(), after, &mut found),
            ("from", _) => match Module::parse(after) {
                (package, [keyword, names @ ..]) if keyword.text == "import" => {
                    found.insert(package.clone());
                    read_names(&package, names, &mut found)
                }
                (_, rest) => rest,
            },
            ("__import__" | "import_module", [_, name, ..]) => {
                let mut module = Module::default();
                for part in name.quoted().unwrap_or_default().split('.') {
                    module.push(part);
                }
                module.parts.retain(|part| !part.is_empty());
                found.insert(module);
                after
            }
            _ => after,
        };
    }
    found.into_iter().collect()
}

/// Adds the modules of `(a.b as c, d)`, and returns what follows.
fn read_names<'t, 'a>(
    package: &Module<'a>,
    mut rest: &'t [Token<'a>],
    found: &mut BTreeSet<Module<'a>>,
) -> &'t [Token<'a>] {
    let skip = |rest: &'t [Token<'a>], text: &str, count: usize| match rest.first() {
        Some(first) if first.text == text => rest.get(count..),
        _ => None,
    };
    rest = skip(rest, "(", 1).unwrap_or(rest);
    loop {
        let (name, after) = Module::parse(rest);
        let mut module = package.clone();
        for part in name.parts {
            module.push(part);
        }
        found.insert(module);
        rest = skip(after, "as", 2).unwrap_or(after);
        match skip(rest, ",", 1) {
            Some(more) if found.len() < MOST_MODULES => rest = more,
            _ => return rest,
        }
    }
}

/// Starts the program as its author does, where running the entry file alone would find too little.
fn add_launcher(arrangement: &mut FileArrangement, imported: &[Vec<Module>]) {
    let files = arrangement.files.iter().zip(imported);
    let entry_folder = path::folder_of(&arrangement.files[0].name).to_owned();
    let is_in_package = imported[0].iter().any(|module| module.dots > 0);
    let leaves_top = files.into_iter().any(|(file, modules)| {
        modules.iter().any(|module| module.dots > file.name.matches('/').count())
    });
    let mut folders = further_module_folders(arrangement, imported, &entry_folder);
    if !is_in_package && folders.is_empty() {
        return;
    }
    folders.insert(0, entry_folder);
    if is_in_package && leaves_top {
        // The top folder is a package itself, so it needs a name.
        for name in arrangement.files.iter_mut().map(|file| &mut file.name).chain(&mut folders) {
            *name = path::join(STAND_IN_STEM, name);
        }
    }
    if is_in_package {
        // A dot in the entry file's path would part a package from its module.
        for name in arrangement.files.iter_mut().map(|file| &mut file.name) {
            let folder = path::folder_of(name).replace('.', "_");
            *name = path::join(&folder, path::split(name).1);
        }
        for folder in &mut folders {
            *folder = folder.replace('.', "_");
        }
        if stem(&arrangement.files[0].name).contains('.') {
            arrangement.use_stand_in_name(0);
        }
    }
    // A JSON string is a Python one too.
    let literal = |text: &str| serde_json::Value::from(text).to_string();
    let entry = &arrangement.files[0].name;
    let start = if is_in_package {
        let module = literal(&stem(entry).replace('/', "."));
        // This is what `python -m` calls. Unlike `run_module`, it leaves the module in place.
        format!("runpy._run_module_as_main({module})")
    } else {
        format!(
            "__file__ = sys.argv[0] = os.path.join(top, {})\n\
             exec(compile(open(__file__, 'rb').read(), __file__, 'exec'))",
            literal(entry)
        )
    };
    let mut package = String::new();
    if let Some((name, _)) = entry.split_once('/').filter(|_| is_in_package) {
        // It is imported before the other folders are searched, where a module may have its name.
        package = format!("sys.path.insert(0, top)\n__import__({})\n", literal(name));
    }
    let folders = folders.iter().map(|folder| literal(folder)).collect::<Vec<_>>().join(", ");
    let text = format!(
        "import sys\ntop = sys.path.pop(0)\nimport os, runpy\n{package}\
         sys.path[:0] = [os.path.join(top, folder) for folder in [{folders}]]\n{start}\n"
    );
    arrangement.launcher = Some((LAUNCHER.into(), text));
}

/// The folders, other than the entry file's, that hold a module which is imported by its bare name.
fn further_module_folders(
    arrangement: &FileArrangement,
    imported: &[Vec<Module>],
    entry_folder: &str,
) -> Vec<String> {
    let mut holders: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    for file in arrangement.files.iter().filter(|file| file.is_compiled) {
        let (mut folder, mut name) = module_at(&file.name);
        while !name.is_empty() {
            holders.entry(name).or_default().insert(folder);
            (folder, name) = path::split(folder);
        }
    }
    let absolute = imported.iter().flatten().filter(|module| module.dots == 0);
    let names: BTreeSet<&str> =
        absolute.filter_map(|module| module.parts.first().copied()).collect();
    let mut folders = BTreeSet::new();
    for name in names.into_iter().filter(|name| !is_standard_module(name)) {
        if let Some(holders) = holders.get(name).filter(|holders| !holders.contains(entry_folder)) {
            let nearness = |folder: &&&str| path::shared_folders(folder, entry_folder);
            folders
                .extend(holders.iter().rev().max_by_key(nearness).map(|&folder| folder.to_owned()));
        }
    }
    folders.into_iter().collect()
}
