//! Everything that can make a grade uncertain: what it does to the grade, and how it is worded.
//!
//! A new cause of attention is a variant of `Cause` and its arm in `Concern::of`. Whoever finds it
//! calls `StudentWork::raise`; the empty cells, the notes and every list follow from that.

use super::roster::MatchFailure;
use crate::model::{SkipKind, Skipped, SubmissionResult};
use crate::text::{listed, points};

/// A fact that may make one student's grade wrong.
#[derive(Clone, Copy)]
pub enum Cause<'a> {
    /// Part of the work was left out of the run.
    PartialReport,
    /// A file of theirs may be a program that was not graded.
    UngradedProgram(&'a Skipped),
    /// A program of theirs may be for a suite that the run does not know to be assigned.
    UnassignedProgram(&'a Skipped),
    /// A file of theirs is no program, but may hold the work.
    UnexplainedFile(&'a Skipped),
    /// Another of their programs may be the one that they meant, and it scores differently.
    TossUp {
        counted: &'a SubmissionResult,
        rival: &'a SubmissionResult,
    },
    /// A file that was taken for source, in spite of its name, does not compile.
    MisnamedSource(&'a SubmissionResult),
    /// A program that does not compile comes with a build of its own.
    OwnBuild {
        result: &'a SubmissionResult,
        project_file: &'a str,
    },
    /// A program that failed was built without a source of theirs, or with one that may be a stray.
    DoubtfulSources(&'a SubmissionResult),
    /// A program was graded for a suite without a weight, while one with a weight has none.
    OutsideAssignment(&'a SubmissionResult),
    /// A program that does not solve the suite that it was graded on may be for another.
    LooselyNamed(&'a SubmissionResult),
    /// A program that failed seems to be for another toolchain.
    Mismatch {
        result: &'a SubmissionResult,
        mismatch: &'a str,
    },
    /// A case may have failed for a hard limit of the grader's own shell.
    InheritedLimit(&'a SubmissionResult),
    /// A project that failed may hold the work under other names or in other folders.
    DoubtfulLayout {
        result: &'a SubmissionResult,
        doubt: &'a str,
    },
    /// Every student fails these commands in the same way.
    SharedFailure {
        suite: &'a str,
        cases: &'a [String],
    },
    /// Nobody passes these cases, and several students agree on another answer.
    DoubtfulAnswers {
        suite: &'a str,
        cases: &'a [String],
    },
    JudgeError(&'a SubmissionResult),
    /// A weighted suite gave points but has no maximum.
    NoMaximum(&'a SubmissionResult),
    /// The work was not tied to anyone on the roster. `people` names those whom it might mean.
    Unlisted {
        path: &'a str,
        why: MatchFailure,
        people: &'a str,
    },
    /// Work that was not tied to anyone may be this person's, or their team's.
    PossibleOwner {
        path: &'a str,
        why: MatchFailure,
    },
    /// `path` and `others` more files have no owner, and may be their program for `suite`, or for any.
    OwnerlessWork {
        path: &'a str,
        others: usize,
        suite: Option<&'a str>,
    },
    /// Work has their id, and a name that is neither theirs nor their team's.
    OtherName {
        path: &'a str,
        name: &'a str,
    },
    /// They seem to have handed in nothing, while `path` seems to be a team's.
    UnknownTeam {
        path: &'a str,
    },
    /// Their team has no single piece of work that stands for it.
    SeparateWork {
        team: &'a str,
    },
    ForeignSheet,
    /// The site's sheet says that they handed something in, and the download has nothing.
    MissingUpload,
    UnknownTime(&'a TimeDoubt),
    /// The attempt that counts came too late to earn anything, unlike `earlier`.
    PastLastDay {
        earlier: &'a SubmissionResult,
    },
    /// The sheet's cell stays, so their adjustments change nothing.
    UnappliedAdjustment {
        cell: &'a str,
    },
    /// They are excused, and a sheet that cannot say so has a grade for them.
    UnwrittenExcusal {
        cell: &'a str,
    },
    /// By this many of the assignment's points.
    AboveMaximum(f64),
    /// The suite has files that may bear on the grade and are not used. It is everybody's concern.
    DoubtfulSuite {
        suite: &'a str,
        doubt: &'a str,
    },
}

/// Why it is not known how late some work was.
#[derive(Clone, PartialEq)]
pub enum TimeDoubt {
    NoTime,
    /// The date as it was written.
    Unclear(String),
    /// The time has a zone, and the deadline has none.
    DeadlineZone,
}

/// What a concern does to the suites that it bears on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// A suite without an attempt is empty. The user asked for that, so it is not listed.
    LeftOut,
    /// A suite without an attempt is empty and listed.
    DoubtsAbsence,
    /// As `DoubtsAbsence`, and a score of zero is kept but listed.
    DoubtsZero,
    /// As `DoubtsZero`, and a score below full marks is kept but listed.
    DoubtsLowScore,
    /// As `DoubtsZero`, and it is listed whatever the scores are.
    DoubtsAnyScore,
    /// It is listed whatever the scores are, and changes none.
    AlwaysListed,
}

/// A cause, as the rest of the gradebook needs it.
#[derive(Clone)]
pub struct Concern {
    pub effect: Effect,
    /// The only suite that it bears on, or None for all.
    pub suite: Option<String>,
    pub path: Option<String>,
    pub reason: String,
    /// The one edit that settles it.
    pub remedy: String,
}

impl Concern {
    pub fn of(cause: Cause) -> Self {
        use Effect::*;
        match cause {
            Cause::PartialReport => Self::new(LeftOut, "the report is partial", "grade the rest"),
            Cause::UngradedProgram(file) if file.kind == SkipKind::Refused => Self::of_file(
                DoubtsLowScore,
                file,
                "replace it with a copy that lacks this fault; remove it only if it holds no work",
            ),
            Cause::UngradedProgram(file) => Self::of_file(
                DoubtsLowScore,
                file,
                "replace it with a program named for its suite, or remove it",
            ),
            Cause::UnassignedProgram(file) => {
                Self { effect: DoubtsAnyScore, ..Self::of(Cause::UngradedProgram(file)) }
            }
            Cause::UnexplainedFile(file) => Self::of_file(
                DoubtsZero,
                file,
                "if it holds a program, save that beside it; otherwise remove it",
            ),
            Cause::TossUp { counted, rival } => {
                let shown =
                    |result: &SubmissionResult| result.score.map_or("no score".into(), points);
                let (own, other) = (shown(counted), shown(rival));
                let reason = format!(
                    "counts, with {own}, but {} may be the one meant, with {other}",
                    rival.path
                );
                Self::new(AlwaysListed, reason, "remove the one that should not count")
                    .about(counted)
            }
            Cause::MisnamedSource(result) => {
                let reason =
                    format!("was taken for {} source, but does not compile", result.language);
                Self::new(AlwaysListed, reason, "give it its language's extension, or remove it")
                    .about(result)
            }
            Cause::OwnBuild { result, project_file } => {
                let reason = format!("does not compile, but its `{project_file}` was not followed");
                let remedy = "build it by hand; if that fails too, remove that file";
                Self::new(AlwaysListed, reason, remedy).about(result)
            }
            Cause::DoubtfulSources(result) => {
                let reason = if result.left_out.is_empty() {
                    format!(
                        "fails, and was built with {}, which it may not use",
                        listed(&result.linked_unused)
                    )
                } else {
                    format!("fails, and built only without {}", listed(&result.left_out))
                };
                Self::new(AlwaysListed, reason, "remove the sources that are no part of it")
                    .about(result)
            }
            Cause::OutsideAssignment(result) => {
                let reason = format!("is named for suite {}, which has no weight", result.suite);
                let remedy = "name it for a suite of the assignment, or remove it";
                Self::new(DoubtsZero, reason, remedy).at(&result.path)
            }
            Cause::LooselyNamed(result) => {
                let reason =
                    format!("was taken for suite {}, but may be for another", result.suite);
                let remedy = "give it the name of the suite that it is for, or remove it";
                Self::new(DoubtsAbsence, reason, remedy).at(&result.path)
            }
            Cause::Mismatch { result, mismatch } => {
                let remedy = "set up what it needs in grader.toml, or correct its extension";
                Self::new(AlwaysListed, format!("fails, and {mismatch}"), remedy).about(result)
            }
            Cause::InheritedLimit(result) => {
                let reason = "fails, perhaps for a hard limit that the grader was started under";
                let remedy = "grade from a shell without it, which `grader doctor` names";
                Self::new(AlwaysListed, reason, remedy).about(result)
            }
            Cause::DoubtfulLayout { result, doubt } => {
                let remedy = "if that is the work, give its files the names and folders that the suite expects";
                Self::new(AlwaysListed, format!("fails, and {doubt}"), remedy).about(result)
            }
            Cause::JudgeError(result) => {
                let remedy = "fix the cause, which is no fault of the program, and run again";
                Self::new(AlwaysListed, judge_error(result), remedy).about(result)
            }
            Cause::NoMaximum(result) => {
                let reason = "a score without a maximum is no share of a weight";
                Self::new(AlwaysListed, reason, "give the suite a maximum score").about(result)
            }
            Cause::Unlisted { path, why, people } => {
                Self::new(AlwaysListed, unlisted(why, people), settling(why)).at(path)
            }
            Cause::PossibleOwner { path, why } => {
                let effect =
                    if why == MatchFailure::Contested { DoubtsLowScore } else { DoubtsZero };
                Self::new(effect, "may be their work, but was not counted", settling(why)).at(path)
            }
            Cause::OwnerlessWork { path, others, suite } => {
                let more = if others > 0 { format!(" (as may {others} more)") } else { "".into() };
                let reason = format!("has no known owner, so it may hold their work{more}");
                let remedy = "replace it with a readable copy under its owner's name, or remove it";
                Self {
                    suite: suite.map(String::from),
                    ..Self::new(DoubtsAbsence, reason, remedy).at(path)
                }
            }
            Cause::OtherName { path, name } => {
                let reason = format!("has their id, but the name `{name}`");
                let remedy =
                    "give them that team in a `Team` column of the roster, or correct the name";
                Self::new(AlwaysListed, reason, remedy).at(path)
            }
            Cause::UnknownTeam { path } => {
                let reason = "seems to be a team's work, and they may be in that team";
                Self::new(DoubtsZero, reason, "fill in a `Team` column in the roster").at(path)
            }
            Cause::SeparateWork { team } => Self::new(
                DoubtsLowScore,
                format!("cannot tell which work stands for the team `{team}`"),
                "keep one folder, named for the team, or remove the roster's column of groups or teams",
            ),
            Cause::MissingUpload => {
                let reason =
                    "the sheet says that they handed in, but the download has nothing of theirs";
                Self::new(DoubtsAbsence, reason, "download the submissions again")
            }
            Cause::DoubtfulSuite { suite, doubt } => {
                let remedy = "correct the suite, or remove the file that it does not use";
                Self { suite: Some(suite.into()), ..Self::new(AlwaysListed, doubt, remedy) }
            }
            Cause::SharedFailure { suite, cases } => {
                let cases = crate::text::listed(cases);
                let reason = format!("suite {suite}: everybody fails {cases} in the same way");
                let remedy = "check the command, and the files that it needs";
                Self { suite: Some(suite.into()), ..Self::new(AlwaysListed, reason, remedy) }
            }
            Cause::DoubtfulAnswers { suite, cases } => {
                let cases = crate::text::listed(cases);
                let reason =
                    format!("suite {suite}: nobody passes {cases}, and several are wrong alike");
                let remedy = "check the expected answer";
                Self { suite: Some(suite.into()), ..Self::new(AlwaysListed, reason, remedy) }
            }
            Cause::UnknownTime(doubt) => {
                let (why, remedy) = unknown_time(doubt);
                Self::new(AlwaysListed, format!("{why}, so lateness cost nothing"), remedy)
            }
            Cause::PastLastDay { earlier } => {
                let reason =
                    "would earn points, but a later attempt counts, which came after the last day";
                let remedy = "remove the later one, grant an extension, or set `count = \"best\"`";
                Self::new(AlwaysListed, reason, remedy).about(earlier)
            }
            Cause::UnappliedAdjustment { cell } => {
                let reason =
                    format!("the sheet's {cell} was kept, so their adjustments change nothing");
                Self::new(
                    AlwaysListed,
                    reason,
                    "in place of those, give their total as a percentage under `set`",
                )
            }
            Cause::UnwrittenExcusal { cell } => {
                let reason =
                    format!("is excused, but Moodle's sheet cannot say so, and has {cell}");
                Self::new(AlwaysListed, reason, "clear or exclude that grade in Moodle")
            }
            Cause::AboveMaximum(excess) => {
                let reason = "the total is above the maximum, and Moodle imports no such grade";
                Self::new(
                    AlwaysListed,
                    reason,
                    &format!("add a row with -{} under `add`", points(excess)),
                )
            }
            Cause::ForeignSheet => {
                Self::new(DoubtsZero, "no submission belongs to anyone in the sheet", OWN_SHEET)
            }
        }
    }

    /// The concern for a file that was not graded, in discovery's words where it gave any.
    fn of_file(effect: Effect, file: &Skipped, remedy: &str) -> Self {
        let concern = Self::new(effect, &file.reason, file.remedy.as_deref().unwrap_or(remedy));
        Self { suite: file.suite.clone(), ..concern.at(&file.path) }
    }

    fn new(effect: Effect, reason: impl Into<String>, remedy: &str) -> Self {
        Self { effect, suite: None, path: None, reason: reason.into(), remedy: remedy.into() }
    }

    fn at(self, path: &str) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    fn about(self, result: &SubmissionResult) -> Self {
        Self { suite: Some(result.suite.clone()), ..self.at(&result.path) }
    }

    pub fn bears_on(&self, suite: &str) -> bool {
        self.suite.as_ref().is_none_or(|only| only == suite)
    }

    /// Whether a suite without an attempt is left empty, rather than given zero.
    pub fn withholds_zero(&self) -> bool {
        self.effect != Effect::AlwaysListed
    }
}

const OWN_SHEET: &str = "download this assignment's own sheet";

/// Names a judge error by the first line of its cause.
fn judge_error(result: &SubmissionResult) -> String {
    const MAX_CHARS: usize = 200;
    // A case's own message is left out: it can quote secret data, and the gradebook shows none.
    match result.message.as_deref().and_then(|message| message.lines().next()) {
        Some(line) => format!("judge error: {}", line.chars().take(MAX_CHARS).collect::<String>()),
        None => "judge error".into(),
    }
}

fn unknown_time(doubt: &TimeDoubt) -> (String, &'static str) {
    match doubt {
        TimeDoubt::NoTime => (
            "when the work was handed in is unknown".into(),
            "give the time under `submitted` in the adjustments, or pass Moodle's worksheet as --roster",
        ),
        TimeDoubt::Unclear(date) => (
            format!("the date `{date}` cannot be read, or reads two ways"),
            "give it in the adjustments, as YYYY-MM-DD HH:MM",
        ),
        TimeDoubt::DeadlineZone => (
            "how late the work was depends on the deadline's time zone".into(),
            "give `due` its offset, as in 2026-03-02T23:59:00-05:00",
        ),
    }
}

fn unlisted(why: MatchFailure, people: &str) -> String {
    match why {
        MatchFailure::Nobody | MatchFailure::NotEnrolled => "matches nobody on the roster".into(),
        MatchFailure::Loose => format!("only resembles {people} on the roster"),
        MatchFailure::Several => format!("matches several people on the roster: {people}"),
        MatchFailure::Contested => {
            format!("matches {people} on the roster, but so does other work")
        }
        MatchFailure::IdAndName | MatchFailure::IdOfAnother => {
            format!("its id and its name disagree with the roster, which has {people}")
        }
    }
}

fn settling(why: MatchFailure) -> &'static str {
    match why {
        MatchFailure::Nobody | MatchFailure::Loose => {
            "give it its owner's or team's name as the roster has it, or add them to the roster"
        }
        MatchFailure::NotEnrolled => "download the sheet again, or remove the work",
        MatchFailure::Several => "rename it to its owner's id",
        MatchFailure::Contested => "keep one folder for each person or team",
        MatchFailure::IdAndName | MatchFailure::IdOfAnother => {
            "use this assignment's own roster, or correct the name or the id"
        }
    }
}
