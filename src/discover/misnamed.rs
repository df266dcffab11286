//! Finds source whose name does not end as a source's does: `sum.py.txt`, `sum.c (1)`, `sum`.

use std::collections::HashSet;

use super::inventory::Item;
use super::tree::Content;
use crate::language::{Languages, extension_of, is_elf, stem};
use crate::text::{self, path};

/// How many files of one upload are looked into, and how far. The rest stay unexplained.
const MOST_FILES: usize = 200;
const SEARCHED_BYTES: u64 = 64 << 10;

/// Gives each such item the place that it should have had, and returns those items.
pub fn restore_names(items: &mut [Item], languages: &Languages) -> HashSet<usize> {
    let is_suspect = |item: &Item| {
        let name = item.name();
        !matches!(item.content, Content::Skipped(..))
            && !languages.iter().any(|language| language.owns(name))
            && (is_plain_text_name(name) || inner_name(name, languages).is_some())
    };
    let mut suspects: Vec<usize> = (0..items.len()).filter(|&at| is_suspect(&items[at])).collect();
    // Test data comes in numbers, and lies in folders.
    suspects.sort_by_key(|&at| items[at].place.matches('/').count());
    let mut restored = HashSet::new();
    for at in suspects.into_iter().take(MOST_FILES) {
        let item = &mut items[at];
        let start = item.content.read_start(SEARCHED_BYTES).unwrap_or_default();
        if !is_elf(&start)
            && let Some(name) = proper_name(item.name(), &start, languages)
        {
            log::debug!("{}: it is source, so it is taken as `{name}`", item.path);
            item.place = path::join(item.folder(), &name);
            restored.insert(at);
        }
    }
    restored
}

fn proper_name(name: &str, start: &[u8], languages: &Languages) -> Option<String> {
    let text = text::decode(start).replace("\r\n", "\n").replace('\r', "\n");
    let is_markup = text.trim_start().starts_with(['<', '{', '%']);
    if text.contains('\0') || text.trim().is_empty() || is_markup {
        return None;
    }
    let evident = || languages.for_source(&text);
    if let Some(inner) = inner_name(name, languages) {
        // `sum.c.gcov` and `sum.py.md` are about a source, and `sum.py.txt` is one.
        return (is_plain_text_name(name) || evident().is_some()).then(|| inner.into());
    }
    // A `#!` line needs no help.
    if stem(name) == name && languages.for_file(name, start).is_some() {
        return None;
    }
    Some(format!("{}.{}", stem(name), evident()?.extensions.first()?))
}

fn is_plain_text_name(name: &str) -> bool {
    stem(name) == name || matches!(extension_of(name).as_deref(), Some("txt" | "text"))
}

/// The start of `name`, up to the end of a source's or a header's extension inside it.
fn inner_name<'a>(name: &'a str, languages: &Languages) -> Option<&'a str> {
    let ends = name.rmatch_indices(|c: char| !c.is_alphanumeric() && c != '+').map(|(end, _)| end);
    let mut starts = ends.take(16).map(|end| &name[..end]);
    starts.find(|start| languages.iter().any(|language| language.owns(start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_is_told_by_its_inner_extension_or_by_its_text() {
        let python = "a, b = map(int, input().split())\nprint(a + b)\n";
        let c = "/* sum */\n#include <stdio.h>\nint main() { return 0; }";
        let table = [
            ("sum.py.txt", python, Some("sum.py")),
            ("sum.py (1)", python, Some("sum.py")),
            ("sum.c_final", c, Some("sum.c")),
            ("sum.c.doc", c, Some("sum.c")),
            ("io.h.txt", "int get(void);", Some("io.h")),
            ("sum", python, Some("sum.py")),
            ("sum.txt", c, Some("sum.c")),
            ("sum", "#include <iostream>\nint main() {}", Some("sum.cpp")),
            (
                "Sum",
                "public class Sum { public static void main(String[] a) {} }",
                Some("Sum.java"),
            ),
            ("sum", "package main\nfunc main() {}", Some("sum.go")),
            ("sum", "use std::io;\nfn main() {}", Some("sum.rs")),
            ("sum", "const fs = require('fs');\nconsole.log(1);", Some("sum.js")),
            ("sum", "#!/bin/sh\necho 1", None),
            ("sum.c.gcov", "        -:    0:Source:sum.c\n", None),
            ("Sum.java.html", "<html>", None),
            ("README", "My program calls input() and then\nprint(a + b)\n", None),
            ("notes.txt", "To build it I wrote\n#include <stdio.h>\nint main() {}", None),
            ("Makefile", "sum: sum.c\n\tcc -o sum sum.c\n", None),
            ("input.txt", "1 2\n", None),
        ];
        for (name, text, expected) in table {
            let found = proper_name(name, text.as_bytes(), &Languages::builtin());
            assert_eq!(found.as_deref(), expected, "{name}: {text}");
        }
    }
}
