//! Advice for common mistakes, drawn from the source alone, so that it can give no case away.

use super::Staged;
use crate::language::code_tokens;
use crate::model::Verdict;

pub fn hints(staged: &Staged, verdict: Verdict) -> Vec<String> {
    let source = staged.files[0].text().unwrap_or_default();
    let language = staged.toolchain.language.id.as_str();
    let hint = match verdict {
        Verdict::CompileError if language == "c" && looks_like_cpp(source) => {
            Some("This looks like C++ in a .c file: name it .cpp.".into())
        }
        Verdict::CompileError if matches!(language, "python" | "pypy") && looks_like_python_2(source) => {
            Some("This looks like Python 2: programs run under Python 3.".into())
        }
        Verdict::RuntimeError | Verdict::WrongAnswer | Verdict::TimeLimit => local_file(source).map(|name| {
            format!(
                "The source names the file `{}`, which does not exist when it is graded: read standard \
                 input and write standard output. ONLINE_JUDGE is defined, to tell the two apart.",
                crate::text::printable_line(name)
            )
        }),
        _ => None,
    };
    hint.into_iter().collect()
}

fn looks_like_cpp(source: &str) -> bool {
    code_tokens(source).any(|token| {
        matches!(token, "namespace" | "iostream" | "cout" | "cstdio" | "stdc" | "template")
    })
}

fn looks_like_python_2(source: &str) -> bool {
    let printed = source.lines().filter_map(|line| line.trim_start().strip_prefix("print "));
    printed.into_iter().any(|rest| !rest.trim_start().starts_with(['(', '=']))
}

/// A quoted data file outside comments, in a program that does not guard its use.
fn local_file(source: &str) -> Option<&str> {
    if source.contains("ONLINE_JUDGE") || source.contains("/dev/stdin") {
        return None;
    }
    let code = source.lines().filter(|line| !line.trim_start().starts_with(['#', '*', '/']));
    let mut quoted = code.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
    quoted.find(|text| {
        text.len() < 100 && [".txt", ".in", ".inp"].iter().any(|ending| text.ends_with(ending))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_in_a_comment_is_not_blamed() {
        assert_eq!(local_file("f = open('data/input.txt')"), Some("data/input.txt"));
        assert_eq!(local_file("# f = open('input.txt')\n  // freopen(\"input.txt\")"), None);
    }
}
