//! Turns a seccomp policy into classic BPF.

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, sock_filter};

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
pub struct CallRule {
    number: i64,
    tests: Vec<sock_filter>,
    otherwise: Action,
}

impl CallRule {
    pub fn new(number: i64, otherwise: Action) -> Self {
        Self { number, tests: Vec::new(), otherwise }
    }

    /// Looks at the low 32 bits alone, as the kernel does for every argument that is tested.
    pub fn when_masked(mut self, argument: u32, mask: i32, value: i32, action: Action) -> Self {
        let masked = statement(BPF_ALU | BPF_AND, mask as u32);
        let test = jump(BPF_JEQ, value as u32, 0, 1);
        self.tests.extend([load(ARGUMENTS + 8 * argument), masked, test, finish(action)]);
        self
    }

    pub fn when_any(self, argument: u32, values: &[i32], action: Action) -> Self {
        values.iter().fold(self, |rule, &value| rule.when_masked(argument, -1, value, action))
    }
}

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
        for rule in self.rules {
            program.push(jump(BPF_JEQ, rule.number as u32, 0, rule.tests.len() as u8 + 1));
            program.extend(rule.tests);
            program.push(finish(rule.otherwise));
        }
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
