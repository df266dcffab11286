//! The assembler, on made-up policies.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::interpreter::{SystemCall, intended, interpret, shadowed_calls};
use super::*;

const PASS: u64 = 0x1111_2222_3333_4444;

fn policy_of(allowed: Vec<i64>, rules: Vec<CallRule>) -> FilterPolicy {
    FilterPolicy { allowed, rules, pass: PASS, otherwise: fail(libc::ENOSYS) }
}

#[test]
fn a_rule_of_any_length_is_jumped_over_whole() {
    // 63 tests are the most that a conditional jump can pass.
    for count in [1, 62, 63, 64, 65, 128, 500] {
        let values: Vec<i32> = (1..=count).collect();
        let long = CallRule::new(7, fail(1)).when_any(0, &values, ALLOW);
        let program = policy_of(vec![], vec![long, CallRule::new(8, fail(2))]).assemble();
        let answer =
            |number, first: i32| interpret(&program, SystemCall::new(number, &[first as u64]));
        assert_eq!(answer(7, count), ALLOW, "{count}");
        assert_eq!(answer(7, count + 1), fail(1), "{count}");
        assert_eq!(answer(8, count), fail(2), "{count}");
        assert_eq!(answer(9, count), fail(libc::ENOSYS), "{count}");
    }
}

#[test]
fn the_pass_needs_all_of_its_bits() {
    let program = policy_of(vec![], vec![CallRule::new(7, fail(1))]).assemble();
    let answer = |sixth| interpret(&program, SystemCall::new(7, &[0, 0, 0, 0, 0, sixth]));
    assert_eq!(answer(PASS), ALLOW);
    for bit in 0..64 {
        assert_eq!(answer(PASS ^ (1 << bit)), fail(1), "bit {bit}");
    }
}

#[test]
fn a_rule_behind_another_entry_is_noticed() {
    let rules = [1, 2, 2, 3].map(|call| CallRule::new(call, fail(1)));
    assert_eq!(shadowed_calls(&policy_of(vec![1], rules.into())), [1, 2]);
}

/// Numbers and values are small, so that calls often meet rules and tests often hold.
fn any_rule() -> impl Strategy<Value = CallRule> {
    let test = (0..6u32, 0..16, 0..16, 1..100);
    let count = prop_oneof![0..4usize, 60..70usize];
    let tests = count.prop_flat_map(move |count| vec(test.clone(), count));
    (0..24i64, 100..200, tests).prop_map(|(number, errno, tests)| {
        let mut rule = CallRule::new(number, fail(errno));
        for (argument, mask, value, errno) in tests {
            rule = rule.when_masked(argument, mask, value, fail(errno));
        }
        rule
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_program_answers_as_its_policy_does(
        allowed in vec(0..24i64, 0..16),
        rules in vec(any_rule(), 0..8),
        argument_lists in vec(vec(prop_oneof![9 => any::<u64>(), 1 => Just(PASS)], 6), 8),
    ) {
        let policy = policy_of(allowed, rules);
        let program = policy.clone().assemble();
        for number in 0..26 {
            for arguments in &argument_lists {
                let call = SystemCall::new(number, arguments);
                prop_assert_eq!(interpret(&program, call), intended(&policy, call), "{:?}", call);
            }
        }
    }
}
