//! Reads the decision of a checker that prints it, as those of CMS and sinol do.

use super::testlib_ruling::{Decision, score};
use crate::model::{Award, Verdict};

/// A score from 0 to 1 on standard output, and status 0 whatever the score.
pub fn cms(status: i32, said: &str) -> Decision {
    if status != 0 {
        return Err(format!(
            "exited with status {status}, where it should print a score and exit with 0"
        ));
    }
    of_share(score(said)?)
}

/// The first line of its standard error, where CMS has stock phrases.
pub fn cms_message(stderr: &str) -> &str {
    match stderr.lines().next().unwrap_or_default().trim() {
        "translate:success" => "",
        "translate:partial" => "the output is partly right",
        "translate:wrong" => "the output is not right",
        own => own,
    }
}

/// `OK` or anything else, then a line of comment, and then perhaps a percentage.
pub fn sinol(status: i32, said: &str) -> Decision {
    let lines: Vec<&str> = said.lines().map(str::trim).collect();
    match lines[..] {
        _ if status > 2 => Err(format!("exited with status {status}")),
        [] => Err("printed no ruling".into()),
        ["OK", _, percent, ..] if !percent.is_empty() => of_share(score(percent)? / 100.0),
        ["OK", ..] => of_share(1.0),
        _ => of_share(0.0),
    }
}

fn of_share(share: f64) -> Decision {
    match share {
        0.0 => Ok((Verdict::WrongAnswer, None)),
        1.0 => Ok((Verdict::Accepted, None)),
        ..1.0 => Ok((Verdict::Accepted, Some(Award::Share(share)))),
        _ => Err(format!("gave {share} times the full score")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(decision: Decision) -> String {
        match decision {
            Ok((_, Some(award))) => award.amount().to_string(),
            Ok((verdict, None)) => verdict.to_string(),
            Err(_) => "JE".into(),
        }
    }

    #[test]
    fn a_printed_score_decides() {
        let table = [
            (0, "1.0\n", "AC"),
            (0, "0", "WA"),
            (0, "0.25", "0.25"),
            (0, "1.5", "JE"),
            (0, "-1", "JE"),
            (0, "nan", "JE"),
            (0, "", "JE"),
            (1, "1", "JE"),
        ];
        for (status, said, expected) in table {
            assert_eq!(shown(cms(status, said)), expected, "{status} {said:?}");
        }
        let table = [
            (0, "OK\n", "AC"),
            (0, "OK\n\n40\n", "0.4"),
            (0, "OK\nnone\n0", "WA"),
            (1, "WRONG\nOK\n100", "WA"),
            (0, "", "JE"),
            (3, "OK", "JE"),
        ];
        for (status, said, expected) in table {
            assert_eq!(shown(sinol(status, said)), expected, "{status} {said:?}");
        }
    }
}
