//! Just enough reading of source code to find where a program starts.

/// The `#!` line of a script, with `env` looked through.
#[derive(Debug, PartialEq, Eq)]
pub struct Shebang {
    /// A path, or a name to look up on PATH.
    pub interpreter: String,
    pub args: Vec<String>,
}

impl Shebang {
    pub fn parse(start: &[u8]) -> Option<Self> {
        let start = start.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(start);
        let line = start.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
        let line = std::str::from_utf8(line).ok()?;
        let is_env = |word: &&str| word.ends_with("/env") || *word == "-S";
        let mut words = line.split_whitespace().skip_while(is_env).map(String::from);
        // `#![attribute]` opens a Rust file.
        let interpreter = words.next().filter(|word| !word.starts_with('['))?;
        Some(Self { interpreter, args: words.collect() })
    }

    pub fn name(&self) -> &str {
        self.interpreter.rsplit('/').next().unwrap_or_default()
    }
}

/// The words and punctuation of C-like source, without comments and literals.
pub fn code_tokens(source: &str) -> impl Iterator<Item = &str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut rest = source;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let first = rest.chars().next()?;
            if let Some(length) = ignored_length(rest) {
                rest = &rest[length..];
                continue;
            }
            let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
            let token;
            (token, rest) = rest.split_at(word.max(first.len_utf8()));
            return Some(token);
        }
    })
}

/// The length of the comment or literal that `text` starts with.
fn ignored_length(text: &str) -> Option<usize> {
    for (open, close) in [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("`", "`")] {
        if let Some(inside) = text.strip_prefix(open) {
            return Some(inside.find(close).map_or(text.len(), |at| open.len() + at + close.len()));
        }
    }
    // A lone apostrophe is a lifetime or a digit separator, so a character literal must be short.
    let (quote, longest) = match text.as_bytes()[0] {
        b'"' => (b'"', usize::MAX),
        b'\'' => (b'\'', 9),
        _ => return None,
    };
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().take(longest).skip(1) {
        if byte == b'\n' || (byte == quote && !escaped) {
            return Some(at + 1);
        }
        escaped = byte == b'\\' && !escaped;
    }
    (quote == b'"').then_some(text.len())
}

/// Whether `source` defines `main`. None for a language in which any file can be run.
pub fn defines_main(language: &str, source: &str) -> Option<bool> {
    let declares: fn(&str) -> bool = match language {
        "c" | "cpp" => |before| !matches!(before, "." | ">" | ":" | "return" | "="),
        "java" => |before| before == "void",
        "rust" => |before| before == "fn",
        "go" => |before| before == "func",
        "kotlin" => |before| before == "fun",
        _ => return None,
    };
    let mut recent = ["", ""];
    Some(code_tokens(source).any(|token| {
        let found = token == "(" && recent[1] == "main" && declares(recent[0]);
        recent = [recent[1], token];
        found
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_in_a_comment_or_a_string_does_not_count() {
        let decoy = "// int main() {}\n/* main( */ char *s = \"main(\\\"\"; char c = '\"';";
        assert_eq!(defines_main("c", decoy), Some(false));
        assert_eq!(defines_main("c", &format!("{decoy}\nmain () {{}}")), Some(true));
        assert_eq!(defines_main("rust", "fn f(s: &'static str) {} fn main() {}"), Some(true));
        assert_eq!(defines_main("python", ""), None);
    }

    #[test]
    fn a_shebang_is_read_through_env() {
        let shebang = Shebang::parse(b"#!/usr/bin/env -S pypy3 -u\r\nprint()").unwrap();
        assert_eq!((shebang.name(), &shebang.args[..]), ("pypy3", &["-u".to_string()][..]));
        assert_eq!(Shebang::parse(b"#![allow(unused)]\n"), None);
    }
}
