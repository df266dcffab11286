use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::*;

fn total(suite: &Suite, results: &[CaseResult]) -> Total {
    super::total(suite, results, &mut |_, _| panic!("it has no custom grader"))
}

fn leaf(cases: Range<usize>, aggregation: Aggregation, points: f64, each: f64) -> Group {
    Group {
        name: format!("from-{}", cases.start),
        points,
        members: cases.clone().map(GroupMember::Case).collect(),
        cases,
        worth: CaseWorth::of(each, CheckerPoints::Bounded),
        stops: aggregation != Aggregation::Sum,
        aggregation,
        ..Group::default()
    }
}

fn suite_of(groups: Vec<Group>) -> Suite {
    let cases = 0..groups.last().unwrap().cases.end;
    let mut suite = Suite::new("s", Origin::Samples);
    suite.cases = cases.clone().map(|i| Case::new(i.to_string(), Blob::memory(""), None)).collect();
    let points = groups.iter().map(|group| group.points).sum();
    let members = groups.into_iter().map(GroupMember::Group).collect();
    suite.scoring = Group { points, cases, members, ..Group::default() };
    suite
}

fn results(codes: &str) -> Vec<CaseResult> {
    let result = |code: &str| CaseResult::unmeasured(String::new(), false, code.parse().unwrap());
    codes.split(' ').map(result).collect()
}

#[test]
fn thirds_add_up_to_the_whole() {
    let suite = suite_of(vec![leaf(0..3, Aggregation::Sum, 100.0, 100.0 / 3.0)]);
    assert_eq!(total(&suite, &results("AC AC AC")).score, Some(100.0));
    let partial = total(&suite, &results("AC TLE WA"));
    assert_eq!((partial.verdict, partial.score), (Verdict::TimeLimit, Some(33.333333)));
}

#[test]
fn a_shared_case_runs_for_its_sharer_and_earns_a_skipped_group_nothing() {
    let mut groups =
        [0, 1, 2].map(|case| leaf(case..case + 1, Aggregation::AllOrNothing, 10.0, 10.0));
    groups[1].requires.push(0..1);
    groups[2].shared.push(1);
    let suite = suite_of(groups.into());
    assert!(is_needed(&suite, 1, &[results("WA").pop()]));
    assert_eq!(total(&suite, &results("WA AC AC")).score, Some(10.0));
    assert_eq!(total(&suite, &without_pointless(&suite, &results("AC WA AC"))).score, Some(10.0));
}

#[test]
fn a_shared_cases_points_count_as_a_share_of_its_own_worth() {
    let mut groups =
        [leaf(0..1, Aggregation::Min, 4.0, 4.0), leaf(1..2, Aggregation::Min, 8.0, 8.0)];
    groups[1].shared.push(0);
    let (suite, mut run) = (suite_of(groups.into()), results("AC AC"));
    for (points, score) in [(4.0, 12.0), (1.0, 3.0)] {
        run[0].award = Some(Award::Points(points));
        assert_eq!(total(&suite, &run).score, Some(score));
    }
}

#[test]
fn a_judge_error_or_an_unfinished_run_has_no_score() {
    let suite = suite_of(vec![leaf(0..2, Aggregation::Sum, 100.0, 50.0)]);
    for (codes, verdict) in [("WA JE", Verdict::JudgeError), ("AC SKIP", Verdict::Skipped)] {
        let total = total(&suite, &results(codes));
        assert_eq!((total.verdict, total.score), (verdict, None));
    }
}

#[test]
fn a_failure_stops_its_own_group_and_those_that_require_it() {
    let mut groups: Vec<Group> =
        [0..2, 2..4, 4..6].map(|cases| leaf(cases, Aggregation::AllOrNothing, 10.0, 5.0)).into();
    groups[2].requires.push(0..2);
    let suite = suite_of(groups);
    let run = without_pointless(&suite, &results("WA AC AC AC AC AC"));
    assert_eq!(run, results("WA SKIP AC AC SKIP SKIP"));
    let scores: Vec<f64> = total(&suite, &run).groups.iter().map(|group| group.score).collect();
    assert_eq!(scores, [0.0, 10.0, 0.0]);
}

#[test]
fn a_checkers_award_counts_by_the_groups_rule() {
    let mut run = results("AC AC");
    run[1].award = Some(Award::Share(0.5));
    let rules = [
        (Aggregation::Sum, 5.0, 7.5),
        (Aggregation::Min, 10.0, 5.0),
        (Aggregation::AllOrNothing, 5.0, 0.0),
    ];
    for (aggregation, each, score) in rules {
        let suite = suite_of(vec![leaf(0..2, aggregation, 10.0, each)]);
        assert_eq!(total(&suite, &run).score, Some(score), "{aggregation:?}");
        let checked =
            |points| checked_award(&suite, 1, Verdict::Accepted, Some(Award::Points(points)));
        assert!(checked(each).is_ok() && checked(each + 1.0).is_err() && checked(-1.0).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn partial_knowledge_never_drops_a_case_that_one_job_would_run(
        passes in prop::array::uniform9(prop::bool::weighted(0.7)),
        known in any::<[bool; 9]>(),
        rules in prop::array::uniform3((any::<bool>(), any::<bool>(), 0..3usize)),
        root_stops: bool,
    ) {
        let group = |(i, (stops, requires, acceptance)): (usize, (bool, bool, usize))| Group {
            stops,
            requires: (requires && i > 0).then(|| 3 * i - 3..3 * i).into_iter().collect(),
            acceptance: [Acceptance::All, Acceptance::Any, Acceptance::Always][acceptance],
            ..leaf(3 * i..3 * i + 3, Aggregation::Sum, 3.0, 1.0)
        };
        let mut suite = suite_of(rules.into_iter().enumerate().map(group).collect());
        suite.scoring.stops = root_stops;
        let all = results(&passes.map(|pass| if pass { "AC" } else { "WA" }).join(" "));
        let partial: Vec<_> = all.iter().zip(known).map(|(r, known)| known.then(|| r.clone())).collect();
        for (index, result) in without_pointless(&suite, &all).iter().enumerate() {
            prop_assert!(is_needed(&suite, index, &partial) || result.verdict == Verdict::Skipped);
        }
    }
}
