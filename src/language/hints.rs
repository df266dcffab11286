//! Advice for common mistakes, drawn from the source alone, so that it can give no case away.

use super::definition::Language;
use crate::model::Verdict;
use crate::text;

pub fn hints(language: &Language, source: &str, verdict: Verdict) -> Vec<String> {
    let hint = match verdict {
        Verdict::CompileError => language.conventions.compile_hint(source).map(String::from),
        Verdict::RuntimeError | Verdict::WrongAnswer | Verdict::TimeLimit => {
            local_file(source).map(local_file_hint)
        }
        _ => None,
    };
    hint.into_iter().collect()
}

fn local_file_hint(name: &str) -> String {
    format!(
        "The source names the file `{}`, which does not exist when it is graded: read standard \
         input and write standard output. ONLINE_JUDGE is defined, to tell the two apart.",
        text::printable_line(name)
    )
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
