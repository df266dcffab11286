//! The `#!` line of a script.

/// A `#!` line, with `env` looked through.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shebang_is_read_through_env() {
        let shebang = Shebang::parse(b"#!/usr/bin/env -S pypy3 -u\r\nprint()").unwrap();
        assert_eq!((shebang.name(), &shebang.args[..]), ("pypy3", &["-u".to_string()][..]));
        assert_eq!(Shebang::parse(b"#![allow(unused)]\n"), None);
    }
}
