//! Turns a seccomp policy into classic BPF.

#[cfg(test)]
pub mod interpreter;
#[cfg(test)]
mod tests;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, sock_filter,
};

#[cfg(target_arch = "x86_64")]
const NATIVE_ABI: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const NATIVE_ABI: u32 = 0xc000_00b7;

/// Offsets into `struct seccomp_data`.
const NUMBER: u32 = 0;
const ABI: u32 = 4;
const ARGUMENTS: u32 = 16;

pub type Action = u32;
pub const ALLOW: Action = libc::SECCOMP_RET_ALLOW;
pub const ASK_WORKER: Action = libc::SECCOMP_RET_USER_NOTIF;

pub const fn fail(errno: i32) -> Action {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

/// What happens to one system call: the first test that holds decides, or else `otherwise`.
#[derive(Clone, Debug)]
pub struct CallRule {
    number: i64,
    tests: Vec<ArgumentTest>,
    otherwise: Action,
}

/// A test that holds when the masked bits of one argument equal `value`.
#[derive(Clone, Debug)]
struct ArgumentTest {
    argument: u32,
    mask: u32,
    value: u32,
    action: Action,
}

impl CallRule {
    pub fn new(number: i64, otherwise: Action) -> Self {
        Self { number, tests: Vec::new(), otherwise }
    }

    /// Looks at the low 32 bits alone, as the kernel does for every argument that is tested.
    pub fn when_masked(mut self, argument: u32, mask: i32, value: i32, action: Action) -> Self {
        self.tests.push(ArgumentTest { argument, mask: mask as u32, value: value as u32, action });
        self
    }

    pub fn when_any(self, argument: u32, values: &[i32], action: Action) -> Self {
        values.iter().fold(self, |rule, &value| rule.when_masked(argument, -1, value, action))
    }

    /// Instructions that start with the call's number loaded, and keep it for another call's rule.
    fn assemble(&self) -> Vec<sock_filter> {
        let mut body = Vec::new();
        for test in &self.tests {
            body.extend([
                load(ARGUMENTS + 8 * test.argument),
                statement(BPF_ALU | BPF_AND, test.mask),
                jump(BPF_JEQ, test.value, 0, 1),
                finish(test.action),
            ]);
        }
        body.push(finish(self.otherwise));
        let number = self.number as u32;
        // A conditional jump has 8 bits for its distance, and an unconditional one has 32.
        let guard = match u8::try_from(body.len()) {
            Ok(length) => vec![jump(BPF_JEQ, number, 0, length)],
            Err(_) => {
                vec![jump(BPF_JEQ, number, 1, 0), statement(BPF_JMP | BPF_JA, body.len() as u32)]
            }
        };
        [guard, body].concat()
    }
}

/// What happens to every system call.
#[derive(Clone, Debug)]
pub struct FilterPolicy {
    pub allowed: Vec<i64>,
    pub rules: Vec<CallRule>,
    /// A call with this sixth argument is always allowed.
    pub pass: u64,
    pub otherwise: Action,
}

impl FilterPolicy {
    pub fn assemble(mut self) -> Vec<sock_filter> {
        let kill = finish(libc::SECCOMP_RET_KILL_PROCESS);
        let mut program = vec![load(ABI), jump(BPF_JEQ, NATIVE_ABI, 1, 0), kill, load(NUMBER)];
        // First the calls that need no look at their arguments: the kernel caches those answers.
        // x32 numbers have a high bit set, so they match nothing here or below.
        self.allowed.sort_unstable();
        for run in self.allowed.chunk_by(|a, b| a + 1 == *b) {
            let (first, end) = (run[0] as u32, run[0] as u32 + run.len() as u32);
            program.extend([jump(BPF_JGE, end, 2, 0), jump(BPF_JGE, first, 0, 1), finish(ALLOW)]);
        }
        let sixth = ARGUMENTS + 8 * 5;
        program.extend([load(sixth), jump(BPF_JEQ, self.pass as u32, 0, 3), load(sixth + 4)]);
        program.extend([
            jump(BPF_JEQ, (self.pass >> 32) as u32, 0, 1),
            finish(ALLOW),
            load(NUMBER),
        ]);
        program.extend(self.rules.iter().flat_map(CallRule::assemble));
        program.push(finish(self.otherwise));
        program
    }
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_ABS, offset)
}

fn finish(action: Action) -> sock_filter {
    statement(BPF_RET, action)
}

fn jump(test: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { jt: if_true, jf: if_false, ..statement(BPF_JMP | test, value) }
}
