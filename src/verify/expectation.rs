//! Whether a labelled solution got what its label says.

use crate::model::{CaseResult, Expectation, LabelledSolution, SubmissionResult, Verdict};
use crate::score::Total;

/// Scores in `submissions.yaml` are written with a few decimals.
const SCORE_SLACK: f64 = 1e-6;

/// The first way in which `result` is not what `solution` should get.
pub fn shortfall(
    solution: &LabelledSolution,
    result: &SubmissionResult,
    total: &Total,
) -> Option<String> {
    if result.verdict == Verdict::CompileError {
        let is_expected =
            solution.expectations.iter().any(|e| e.required.contains(&result.verdict));
        let message = result.message.as_deref().unwrap_or_default().trim();
        return (!is_expected).then(|| format!("does not compile:\n{message}"));
    }
    solution.expectations.iter().find_map(|expectation| {
        let cases: Vec<&CaseResult> = match &expectation.scope {
            Some(scope) => scope.cases.iter().map(|&index| &result.cases[index]).collect(),
            None => result.cases.iter().collect(),
        };
        // A legacy package's rules may pass over failed cases, or reject a program that has none.
        let is_settled_by_total = expectation.scope.is_none()
            && match total.verdict {
                Verdict::Accepted => expectation.permitted == [Verdict::Accepted],
                other => total.cause.is_some() && expectation.required.contains(&other),
            };
        let unmet = unmet_verdict(expectation, &cases)
            .filter(|_| !is_settled_by_total)
            .or_else(|| unmet_score(expectation, total))
            .or_else(|| unmet_message(expectation, &cases))?;
        Some(
            expectation
                .scope
                .iter()
                .fold(unmet, |unmet, scope| format!("in {}, {unmet}", scope.name)),
        )
    })
}

fn unmet_verdict(expectation: &Expectation, cases: &[&CaseResult]) -> Option<String> {
    let Expectation { permitted, required, lenient, takes_points, .. } = expectation;
    let is_wanted = |case: &&CaseResult| {
        required.contains(&case.verdict) || (*takes_points && case.award.is_some())
    };
    let wanted = cases.iter().position(is_wanted);
    let judged = &cases[..wanted.filter(|_| *lenient).unwrap_or(cases.len())];
    let is_forbidden = |verdict| {
        verdict != Verdict::Skipped && !permitted.is_empty() && !permitted.contains(&verdict)
    };
    if let Some(case) = judged.iter().find(|case| is_forbidden(case.verdict)) {
        let why =
            case.detail.as_ref().map(|detail| format!(" ({})", detail.message)).unwrap_or_default();
        return Some(format!(
            "gets {} on {}{why}, but may only get {}",
            case.verdict,
            case.name,
            either(permitted)
        ));
    }
    (wanted.is_none() && !required.is_empty()).then(|| format!("never gets {}", either(required)))
}

fn unmet_score(expectation: &Expectation, total: &Total) -> Option<String> {
    let (low, high) = expectation.score.clone()?.into_inner();
    let group =
        expectation.scope.as_ref().and_then(|s| total.groups.iter().find(|g| g.name == s.name));
    let score = group.map(|group| group.score).or(total.score)?;
    // The ends of "some points, but not all" lie a hair inside the numbers that people expect.
    let shown = |end: f64| (end * 1e4).round() / 1e4;
    let wanted = match (low == high, shown(low) == low) {
        (true, _) => low.to_string(),
        (false, true) => format!("{low} to {high}"),
        (false, false) => format!("between {} and {}", shown(low), shown(high)),
    };
    let is_met = (low - SCORE_SLACK..=high + SCORE_SLACK).contains(&score);
    (!is_met).then(|| format!("scores {score}, not {wanted}"))
}

fn unmet_message(expectation: &Expectation, cases: &[&CaseResult]) -> Option<String> {
    let wanted = expectation.message.as_ref()?;
    let is_said =
        cases.iter().filter_map(|case| case.detail.as_ref()).any(|d| d.message.contains(wanted));
    (!is_said && !wanted.is_empty()).then(|| format!("never gets the message `{wanted}`"))
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::*;

    #[test]
    fn a_lenient_label_is_about_the_first_failure() {
        let table = [
            ([Accepted, WrongAnswer, TimeLimit], true, true),
            ([Accepted, WrongAnswer, TimeLimit], false, false),
            ([TimeLimit, WrongAnswer, Accepted], true, false),
            ([Accepted, Accepted, Accepted], true, false),
            ([WrongAnswer, Accepted, WrongAnswer], false, true),
        ];
        for (verdicts, lenient, is_met) in table {
            let (permitted, required) = (vec![Accepted, WrongAnswer], vec![WrongAnswer]);
            let expectation =
                Expectation { permitted, required, lenient, ..Expectation::default() };
            let cases =
                verdicts.map(|verdict| CaseResult::unmeasured(String::new(), false, verdict));
            assert_eq!(
                unmet_verdict(&expectation, &cases.each_ref()).is_none(),
                is_met,
                "{verdicts:?}"
            );
        }
    }
}
