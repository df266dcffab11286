//! Scores each group of a suite from its members, by its own rule or by the suite's custom grader.

use super::needed::path_to;
use crate::model::{
    Acceptance, Aggregation, Award, CaseResult, CaseWorth, CheckerPoints, Error, Group,
    GroupMember, GroupScore, Result, Verdict,
};

/// Runs a suite's custom grader with these arguments on this input, and gives what it printed.
pub type CustomGrader<'a> = &'a mut dyn FnMut(&[String], &str) -> Result<String>;

/// What a custom grader calls each verdict, from the worst to the best.
const GRADER_CODES: [(&str, Verdict); 6] = [
    ("RTE", Verdict::RuntimeError),
    ("MLE", Verdict::MemoryLimit),
    ("TLE", Verdict::TimeLimit),
    ("OLE", Verdict::OutputLimit),
    ("WA", Verdict::WrongAnswer),
    ("AC", Verdict::Accepted),
];

#[derive(Clone, Copy)]
pub(super) struct Scored {
    pub score: f64,
    pub verdict: Verdict,
    /// Accepted, with nothing taken off by a checker.
    flawless: bool,
}

impl Scored {
    fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

pub(super) struct TreeScorer<'a> {
    pub root: &'a Group,
    pub grader: CustomGrader<'a>,
    /// The named groups that it has scored, each before those within it.
    pub listed: Vec<GroupScore>,
}

impl TreeScorer<'_> {
    pub fn score(&mut self, group: &Group, results: &[CaseResult]) -> Result<Scored> {
        let position = self.listed.len();
        // Its cases may have run all the same, for a group that shares them.
        let mut required =
            group.requires.iter().flat_map(|cases| results.get(cases.clone())).flatten();
        let results =
            if required.any(|result| result.verdict.is_failure()) { &[] } else { results };
        let mut members: Vec<Scored> = group
            .shared
            .iter()
            .map(|&case| self.score_shared(case, results, group.worth))
            .collect();
        for member in &group.members {
            members.push(match member {
                GroupMember::Case(case) => score_case(results.get(*case), group.worth),
                GroupMember::Group(inner) => self.score(inner, results)?,
            });
        }
        if group.stops
            && let Some(rejected) = members.iter().position(|one| !one.is_accepted())
        {
            members.truncate(rejected + 1);
        }
        let mut scored = match &group.grader_args {
            Some(args) => self.by_grader(args, &members)?,
            None => by_rule(group, &members),
        };
        if !scored.is_accepted() && group.acceptance == Acceptance::AllOrZero {
            scored.score = 0.0;
        } else if group.rounds_up {
            scored.score = rounded(scored.score).ceil().min(group.points);
        }
        if !group.name.is_empty() {
            let (name, max_score) = (group.name.clone(), rounded(group.points));
            self.listed
                .insert(position, GroupScore { name, score: rounded(scored.score), max_score });
        }
        Ok(scored)
    }

    /// A checker's points are out of what the case is worth in its own group.
    fn score_shared(&self, case: usize, results: &[CaseResult], worth: CaseWorth) -> Scored {
        let own = path_to(self.root, case).last().map_or(worth, |(owner, _)| owner.worth);
        let checker_points = match own.checker_points {
            CheckerPoints::Bounded if own.accepted > 0.0 => CheckerPoints::OutOf(own.accepted),
            _ => worth.checker_points,
        };
        score_case(results.get(case), CaseWorth { checker_points, ..worth })
    }

    fn by_grader(&mut self, args: &[String], members: &[Scored]) -> Result<Scored> {
        // A grader knows no verdict for a case that did not run.
        if members.iter().any(|member| member.verdict == Verdict::Skipped) {
            return Ok(Scored { score: 0.0, verdict: Verdict::Skipped, flawless: false });
        }
        let line = |member: &Scored| {
            let code = GRADER_CODES.iter().find(|code| code.1 == member.verdict);
            format!("{} {}\n", code.map_or("WA", |code| code.0), member.score)
        };
        let said = (self.grader)(args, &members.iter().map(line).collect::<String>())?;
        let (verdict, score) = read_ruling(&said).ok_or_else(|| {
            let start: String = said.trim().chars().take(80).collect();
            Error::judge(format!(
                "the custom grader printed `{start}`, and not a verdict and a score"
            ))
        })?;
        Ok(Scored { score, verdict, flawless: verdict == Verdict::Accepted })
    }
}

fn read_ruling(said: &str) -> Option<(Verdict, f64)> {
    let [code, score] = said.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let verdict = GRADER_CODES.iter().find(|known| known.0 == code)?.1;
    Some((verdict, score.parse().ok().filter(|score: &f64| score.is_finite())?))
}

fn score_case(result: Option<&CaseResult>, worth: CaseWorth) -> Scored {
    let verdict = result.map_or(Verdict::Skipped, |result| result.verdict);
    let accepted = verdict == Verdict::Accepted;
    let score = match (result.and_then(|result| result.award), worth.checker_points) {
        _ if verdict == Verdict::Skipped => 0.0,
        _ if !accepted => worth.rejected,
        (None, _) | (_, CheckerPoints::Ignored) => worth.accepted,
        (Some(Award::Share(share)), _) => worth.accepted * share.clamp(0.0, 1.0),
        (Some(Award::Points(points)), CheckerPoints::Free | CheckerPoints::Unbounded) => points,
        (Some(Award::Points(points)), CheckerPoints::Bounded) => points.min(worth.accepted),
        (Some(Award::Points(points)), CheckerPoints::OutOf(most)) => {
            worth.accepted * (points / most).clamp(0.0, 1.0)
        }
    };
    Scored { score, verdict, flawless: accepted && rounded(score) >= rounded(worth.accepted) }
}

fn by_rule(group: &Group, members: &[Scored]) -> Scored {
    let (accepted, flawless) = match group.acceptance {
        Acceptance::All | Acceptance::AllOrZero => {
            (members.iter().all(Scored::is_accepted), members.iter().all(|member| member.flawless))
        }
        Acceptance::Any => {
            let accepted = members.is_empty() || members.iter().any(Scored::is_accepted);
            (accepted, accepted)
        }
        Acceptance::Always => (true, true),
    };
    let score = match group.aggregation {
        Aggregation::AllOrNothing if flawless => group.points,
        Aggregation::AllOrNothing => 0.0,
        aggregation => combine(aggregation, members.iter().map(|member| member.score)),
    };
    let badness = |verdict: &Verdict| match group.takes_worst_error {
        true => GRADER_CODES.iter().rev().position(|code| code.1 == *verdict),
        false => None,
    };
    let rejections = members.iter().filter(|one| !accepted && !one.is_accepted());
    // Of equals the last is taken, which is the first case.
    let verdict = rejections.map(|member| member.verdict).rev().max_by_key(badness);
    Scored { score, verdict: verdict.unwrap_or(Verdict::Accepted), flawless }
}

/// Members' scores joined into one. No members make 0.
pub fn combine(aggregation: Aggregation, scores: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = scores.len() as f64;
    let combined = scores.reduce(match aggregation {
        Aggregation::Sum | Aggregation::Average => |a, b| a + b,
        Aggregation::Min | Aggregation::AllOrNothing => f64::min,
        Aggregation::Max => f64::max,
    });
    combined.map_or(0.0, |sum| if aggregation == Aggregation::Average { sum / count } else { sum })
}

/// Three thirds of 100 must make 100.
pub(super) fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6
}
