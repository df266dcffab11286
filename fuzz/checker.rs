//! What a checker says and leaves behind.
//!
//! An input is a byte of settings, then standard error, standard output, the program's output and
//! the feedback files with a `|` between them, as in "7points 0.5 close||points 0.5" or "j||||1e3".

use std::time::Duration;

use crate::judge::read_result;
use crate::model::{
    Award, Blob, CheckerProgram, Convention, NamedFile, Program, SandboxLevel, Verdict,
};
use crate::runner::{Conditions, Ending, Facts, Finished};
use crate::text::printable;

const STATUSES: [i32; 16] = [0, 1, 2, 3, 4, 5, 8, 7, 16, 50, 42, 43, 66, 100, 150, 255];
const FILES: [&str; 5] =
    ["score_multiplier.txt", "score.txt", "teammessage.txt", "judgemessage.txt", "judgeerror.txt"];

pub fn check(input: &[u8]) {
    let [settings, texts @ ..] = input else { return };
    let status = STATUSES[usize::from(settings & 15)];
    let conventions = [Convention::Testlib, Convention::Sinol, Convention::Icpc, Convention::Cms];
    let convention =
        conventions[usize::from(settings >> 6 & 1) * 2 + usize::from(settings & 48 == 16)];
    let source = NamedFile { name: "check".into(), content: Blob::memory([]) };
    let checker = CheckerProgram {
        interactive: settings & 128 != 0,
        ..CheckerProgram::new(Program::of_one_file("executable", source), convention)
    };
    let mut texts = texts.split(|&byte| byte == b'|');
    let (stderr, stdout) = (texts.next().unwrap_or_default(), texts.next().unwrap_or_default());
    let output = texts.next().unwrap_or_default();
    let files = FILES.into_iter().zip(texts).filter(|(_, text)| !text.is_empty());
    let feedback = files.map(|(name, text)| (name.into(), Blob::memory(text))).collect();

    let [result, unquoted] = [output, b""].map(|output| {
        read_result(&checker, &exited(status, stderr), stdout, &feedback, &Blob::memory(output))
    });
    // No output can make the same words worth more.
    let [worth, most] = [&result, &unquoted].map(|one| match (one.verdict, one.award) {
        (Verdict::Accepted, Some(Award::Points(amount) | Award::Share(amount))) => amount,
        (Verdict::Accepted, None) => f64::MAX,
        _ => 0.0,
    });
    assert!(worth <= most || unquoted.verdict == Verdict::JudgeError, "{worth} for {most}");
    assert_eq!(result.message, printable(&result.message));
    match result.award {
        Some(Award::Points(points)) => assert!(
            points.is_finite() && (points >= 0.0 || convention == Convention::Icpc),
            "{points}"
        ),
        Some(Award::Share(share)) => assert!((0.0..=1.0).contains(&share), "{share}"),
        None => {}
    }
    if convention == Convention::Icpc && status != 42 {
        assert_ne!(result.verdict, Verdict::Accepted);
    }
}

fn exited(status: i32, stderr: &[u8]) -> Finished {
    let facts = Facts {
        ending: Ending::Exited(status),
        stopped: None,
        cpu: Duration::ZERO,
        wall: Duration::ZERO,
        memory: 0,
        data_memory: 0,
        is_mostly_stack: false,
        was_at_work: false,
        crowded: false,
    };
    Finished {
        facts,
        stdout_length: 0,
        stderr_end: stderr.into(),
        stderr_length: stderr.len() as u64,
        collected: None,
        scratch: "/scratch".into(),
        conditions: Conditions {
            level: SandboxLevel::None,
            lacks_listener: false,
            inherited_limits: Vec::new(),
        }
        .into(),
        binding_limits: Vec::new(),
    }
}
