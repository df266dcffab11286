//! Runs a filter as the kernel would, and says what its policy meant, so that tests can compare.

use libc::sock_filter;

use super::{ALLOW, Action, FilterPolicy, NATIVE_ABI};

/// The kernel's `BPF_MAXINSNS`.
const MAX_INSTRUCTIONS: usize = 4096;

/// A system call as a filter sees it.
#[derive(Clone, Copy, Debug)]
pub struct SystemCall {
    pub abi: u32,
    pub number: u32,
    pub arguments: [u64; 6],
}

impl SystemCall {
    /// A native call whose remaining arguments are 0.
    pub fn new(number: i64, given: &[u64]) -> Self {
        let mut arguments = [0; 6];
        arguments[..given.len()].copy_from_slice(given);
        Self { abi: NATIVE_ABI, number: number as u32, arguments }
    }

    /// The words of `struct seccomp_data` on a little-endian machine.
    fn words(&self) -> Vec<u32> {
        let instruction_pointer = 0xdead_beef;
        let mut words = vec![self.number, self.abi, instruction_pointer, instruction_pointer];
        words.extend(self.arguments.iter().flat_map(|&whole| [whole as u32, (whole >> 32) as u32]));
        words
    }
}

/// What `program` answers. It panics on a step that the kernel would not have accepted.
pub fn interpret(program: &[sock_filter], call: SystemCall) -> Action {
    assert!(program.len() <= MAX_INSTRUCTIONS);
    let words = call.words();
    let (mut next, mut accumulator) = (0, 0);
    loop {
        let sock_filter { code, jt, jf, k } = program[next];
        let distance = |holds| usize::from(if holds { jt } else { jf });
        next += 1;
        // Numbers rather than the assembler's constants, so that a wrong one there shows.
        match code {
            0x20 if k.is_multiple_of(4) => accumulator = words[k as usize / 4],
            0x54 => accumulator &= k,
            0x05 => next += k as usize,
            0x15 => next += distance(accumulator == k),
            0x35 => next += distance(accumulator >= k),
            0x06 => return k,
            _ => panic!("unknown instruction {code:#x} with {k}"),
        }
    }
}

/// What `policy` says of a call, read from its tables.
pub fn intended(policy: &FilterPolicy, call: SystemCall) -> Action {
    if call.abi != NATIVE_ABI {
        return libc::SECCOMP_RET_KILL_PROCESS;
    }
    let number = i64::from(call.number);
    if policy.allowed.contains(&number) || call.arguments[5] == policy.pass {
        return ALLOW;
    }
    let Some(rule) = policy.rules.iter().find(|rule| rule.number == number) else {
        return policy.otherwise;
    };
    for test in &rule.tests {
        if call.arguments[test.argument as usize] as u32 & test.mask == test.value {
            return test.action;
        }
    }
    rule.otherwise
}

/// Calls that meet each test of each rule, and that miss it by each single bit.
pub fn calls_around_tests(policy: &FilterPolicy) -> Vec<SystemCall> {
    let mut calls = Vec::new();
    for rule in &policy.rules {
        for test in &rule.tests {
            for flipped in (0..64).map(|bit| 1 << bit).chain([0]) {
                let mut call = SystemCall::new(rule.number, &[]);
                call.arguments[test.argument as usize] = u64::from(test.value) ^ flipped;
                calls.push(call);
            }
        }
    }
    calls
}

/// The calls with a rule that is never reached, because an earlier entry decides them.
pub fn shadowed_calls(policy: &FilterPolicy) -> Vec<i64> {
    let mut decided: std::collections::BTreeSet<_> = policy.allowed.iter().copied().collect();
    policy.rules.iter().map(|rule| rule.number).filter(|&call| !decided.insert(call)).collect()
}
