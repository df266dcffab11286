//! Rust, Python and JavaScript, in which a file names the other files that it uses.

use super::{Anchor, Import, Outline, is_identifier, quoted};
use crate::discover::file_kinds::{is_among, stem};
use crate::language::code_tokens;

pub fn rust(name: &str, source: &str) -> Outline {
    let mut outline = Outline::default();
    let tokens: Vec<&str> = code_tokens(source).collect();
    for window in tokens.windows(3) {
        if let ["mod", module, ";"] = window {
            let own = stem(name);
            let candidates = vec![
                format!("{own}/{module}.rs"),
                format!("{own}/{module}/mod.rs"),
                format!("{module}.rs"),
                format!("{module}/mod.rs"),
            ];
            outline.imports.push(Import { anchor: Anchor::File, candidates });
        } else if let ["fn" | "struct", defined, _] = window {
            outline.defines.push((*defined).into());
        }
    }
    for opening in ["include!(", "#[path =", "#[path="] {
        let paths = source.split(opening).skip(1).filter_map(quoted);
        outline.imports.extend(paths.map(|path| Import::of(Anchor::File, path)));
    }
    outline
}

/// Whether a file at this path would hide a module of Python's library that solutions often use.
pub fn is_standard_module(path: &str) -> bool {
    const MODULES: &str = "sys os io re math cmath heapq bisect queue array string random copy \
        collections itertools functools operator decimal fractions statistics time datetime \
        calendar typing dataclasses enum json hashlib base64 struct numbers threading graphlib";
    is_among(stem(path.split('/').next().unwrap_or_default()), MODULES)
}

pub fn python(source: &str) -> Outline {
    let mut outline = Outline::default();
    let mut lines = source.lines().map(|l| l.split('#').next().unwrap_or_default());
    while let Some(line) = lines.next() {
        let mut line = line.to_owned();
        if line.trim_start().starts_with("from ") && line.contains('(') && !line.contains(')') {
            for more in lines.by_ref() {
                line.push_str(more);
                if more.contains(')') {
                    break;
                }
            }
        }
        let is_top_level = is_identifier(&line);
        outline.standalone |= is_top_level && line.contains("__name__");
        for statement in line.split(';').map(|text| text.trim_start_matches("try:").trim()) {
            let words: Vec<&str> = statement.splitn(4, ' ').collect();
            match words[..] {
                ["import", ..] => {
                    for module in listed_names(&statement["import".len()..]) {
                        import_module(module, &mut outline.imports);
                    }
                }
                ["from", module, "import", names] => {
                    import_module(module, &mut outline.imports);
                    let dot = if module.ends_with('.') { "" } else { "." };
                    for name in listed_names(names).filter(|&name| name != "*") {
                        let mut steps = Vec::new();
                        import_module(&format!("{module}{dot}{name}"), &mut steps);
                        outline.imports.extend(steps.pop());
                    }
                }
                ["def" | "class", name, ..] if is_top_level => outline.defines.push(name.into()),
                [_, "=", ..] | [""] => {}
                _ => outline.runnable |= is_top_level,
            }
        }
    }
    outline
}

/// The names of `(a as b, c)`.
fn listed_names(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', '(', ')']).filter_map(|item| item.split_whitespace().next())
}

/// Importing `a.b` imports `a` first.
fn import_module(module: &str, imports: &mut Vec<Import>) {
    let dots = module.len() - module.trim_start_matches('.').len();
    let anchor = if dots == 0 { Anchor::Root } else { Anchor::File };
    let mut path = "../".repeat(dots.saturating_sub(1));
    for part in module[dots..].split('.').filter(|part| !part.is_empty()).take(16) {
        path.push_str(part);
        let candidates = vec![format!("{path}.py"), format!("{path}/__init__.py")];
        imports.push(Import { anchor, candidates });
        path.push('/');
    }
}

pub fn javascript(source: &str) -> Outline {
    let mut outline = Outline::default();
    for opening in ["require(", "import(", "import", "from"] {
        let paths = source.split(opening).skip(1).filter_map(quoted);
        for path in paths.filter(|path| path.starts_with('.')) {
            let endings = ["", ".js", ".cjs", ".mjs", ".json", "/index.js"];
            let candidates = endings.map(|ending| [path, ending].concat()).into();
            outline.imports.push(Import { anchor: Anchor::File, candidates });
        }
    }
    let starts_a_line = |word: &str| source.lines().any(|line| line.starts_with(word));
    if starts_a_line("import ") {
        // It may say that `.js` files are modules.
        let candidates = vec!["package.json".into(), "../package.json".into()];
        outline.imports.push(Import { anchor: Anchor::Root, candidates });
    }
    let exports = source.contains("exports") || starts_a_line("export ");
    let prints = source.contains("console.log") || source.contains("stdout");
    outline.defines.extend(exports.then(|| "exports".into()));
    outline.runnable = prints || !exports;
    outline.standalone = source.contains("require.main");
    outline
}
