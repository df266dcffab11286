//! Picks the one that counts among a student's several programs for a suite.
//!
//! Times on disk play no part: a copy or a checkout resets them, and shards would disagree.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::file_kinds::{is_among, is_build_folder, is_main_name};
use super::words::words;
use crate::model::{Student, Submission};
use crate::text::path::split;

/// How clearly a file's path says that it is for the suite that it is graded on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    OtherProblem,
    Nothing,
    Folder,
    FileName,
}

/// What is known about an attempt's rank.
#[derive(Debug)]
pub struct AttemptRank {
    pub stamp: Option<String>,
    pub runnable: bool,
    pub name_match: NameMatch,
    pub place: String,
    pub sequence: Option<u64>,
    /// Which archive it is in, and its time there.
    pub modified: Option<(String, u32)>,
}

impl AttemptRank {
    fn has_word(&self, list: &str) -> bool {
        words(&self.place).iter().any(|word| is_among(&word.text, list))
    }

    fn is_main(&self) -> bool {
        is_main_name(split(&self.place).1)
    }

    fn is_in_build_folder(&self) -> bool {
        split(&self.place).0.split('/').any(is_build_folder)
    }

    fn version(&self, suite: &str) -> Vec<u64> {
        let own: Vec<u64> = words(suite).iter().filter_map(|word| word.number).collect();
        words(&self.place).iter().filter_map(|w| w.number).filter(|n| !own.contains(n)).collect()
    }
}

/// The order of two attempts, and what the greater has for it. `timed` is whether times compare.
fn compare(a: &AttemptRank, b: &AttemptRank, suite: &str, timed: bool) -> (Ordering, &'static str) {
    const OLD: &str = "old backup bak draft prev previous";
    const NEW: &str = "final new fixed latest resubmit 최종 수정";
    let is_ours = |s: &AttemptRank| s.name_match != NameMatch::OtherProblem;
    let criteria: [(&dyn Fn() -> Ordering, &str); 11] = [
        (&|| is_ours(a).cmp(&is_ours(b)), "the other is named for another problem"),
        (&|| a.stamp.cmp(&b.stamp), "it is from the latest attempt"),
        (&|| a.runnable.cmp(&b.runnable), "the other has no entry point"),
        (&|| b.has_word(OLD).cmp(&a.has_word(OLD)), "the other is named as an old version"),
        (&|| a.name_match.cmp(&b.name_match), "it is the one named for the problem"),
        (&|| b.is_in_build_folder().cmp(&a.is_in_build_folder()), "the other is in a build folder"),
        (&|| a.is_main().cmp(&b.is_main()), "it is named as the main file"),
        (&|| a.sequence.cmp(&b.sequence), "it is the latest upload"),
        (
            &|| if timed { a.modified.cmp(&b.modified) } else { Ordering::Equal },
            "it has the latest time in the archive",
        ),
        (
            &|| a.has_word(NEW).cmp(&b.has_word(NEW)),
            "which is latest cannot be told, but it is named as the final version",
        ),
        (
            &|| a.version(suite).cmp(&b.version(suite)),
            "which is latest cannot be told, but its name has the highest number",
        ),
    ];
    let mut outcomes = criteria.into_iter().map(|(order, reason)| (order(), reason));
    let tie = (Ordering::Equal, "which is latest cannot be told, and its path sorts last");
    outcomes.find(|(order, _)| order.is_ne()).unwrap_or(tie)
}

/// `found` is sorted by path.
pub fn choose(found: &mut [(Submission, AttemptRank)]) {
    let mut rivals: HashMap<(Student, String), Vec<usize>> = HashMap::new();
    for (at, (submission, _)) in found.iter().enumerate() {
        if let Some(student) = &submission.student {
            rivals.entry((student.clone(), submission.suite.id.clone())).or_default().push(at);
        }
    }
    for ((_, suite), mut attempts) in rivals.into_iter().filter(|(_, all)| all.len() > 1) {
        let archive_of = |at: usize| found[at].1.modified.as_ref().map(|(archive, _)| archive);
        let timed = attempts.iter().all(|&at| archive_of(at) == archive_of(attempts[0]));
        attempts.sort_by(|&a, &b| compare(&found[a].1, &found[b].1, &suite, timed).0);
        let [.., second, best] = attempts[..] else { continue };
        let reason = compare(&found[best].1, &found[second].1, &suite, timed).1;
        let choice = format!(
            "of {} attempts `{}` counts: {reason}",
            attempts.len(),
            found[best].0.relative_path
        );
        log::debug!("suite {suite}: {choice}");
        for at in attempts {
            let attempt = &mut found[at].0.attempt;
            (attempt.superseded, attempt.choice) = (at != best, Some(choice.clone()));
        }
    }
}
