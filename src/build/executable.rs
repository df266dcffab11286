//! A built program, and how it is started.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::command::{BINARY, resolved};
use super::compiler::BUILD_BOUNDS;
use super::staged::Staged;
use crate::exec::TemporaryFolder;
use crate::exec::rerun::STOP_FACTOR;
use crate::model::{ByteSize, Limits};
use crate::runner::{Bounds, Launch, Sandbox};

/// How much a run may write to files.
pub const SCRATCH_BYTES: u64 = 64 << 20;
const MAX_TASKS: u32 = 128;

/// The most that one thread uses while it builds programs and runs them under this limit.
pub fn memory_per_job(limit: ByteSize) -> ByteSize {
    ByteSize((limit.0 + SCRATCH_BYTES).max(BUILD_BOUNDS.memory))
}

pub struct Executable {
    /// What it was built from, which may be a program's fallback.
    pub staged: Arc<Staged>,
    /// It has run out of CPU time even with the machine to itself.
    pub is_slow_alone: AtomicBool,
    folder: TemporaryFolder,
    /// The folder's path inside the sandbox.
    shown_as: String,
    environment: Vec<String>,
}

impl Executable {
    pub(super) fn new(staged: &Arc<Staged>, folder: TemporaryFolder, sandbox: &Sandbox) -> Self {
        Self {
            shown_as: sandbox.program_path(folder.path()),
            environment: staged.toolchain.environment(),
            staged: staged.clone(),
            folder,
            is_slow_alone: false.into(),
        }
    }

    pub fn launch(&self, args: &[String], limits: Limits) -> Launch<'_> {
        let Staged { toolchain, start, main_class, interpreter, .. } = &*self.staged;
        let memory_mib = limits.memory.0 >> 20;
        // A runtime needs about 32 MiB beside its heap, and a JVM refuses a stack above 1 GiB.
        let heap_mib = memory_mib.saturating_sub(32).max(32);
        let stack_kib = ((limits.memory.0 >> 10) / 10 * 9).clamp(512, 1 << 20);
        let [memory_mib, heap_mib, stack_kib] =
            [memory_mib, heap_mib, stack_kib].map(|n| n.to_string());
        let values = [
            ("dir", &*self.shown_as),
            ("entry", start),
            ("main_class", main_class),
            ("memory_mib", &memory_mib),
            ("heap_mib", &heap_mib),
            ("stack_kib", &stack_kib),
        ];
        let command = toolchain.command(&toolchain.language.run, &values);
        Launch {
            argv: resolved([interpreter, &command, args].concat()),
            env: self.environment.clone(),
            grants: &toolchain.run_grants,
            program: Some(self.folder.path()),
            bounds: bounds_for(limits),
            files: Vec::new(),
            collect: None,
            merge_streams: false,
        }
    }

    /// `message` with the program's files named from its own folder.
    pub fn without_own_path(&self, message: &str) -> String {
        message.replace(&format!("{}/", self.shown_as), "")
    }

    /// The most memory that one part of its ELF file takes once it is loaded.
    pub fn largest_segment(&self) -> Option<u64> {
        let names = [BINARY, &self.staged.start];
        let open = |name: &&str| std::fs::File::open(self.folder.path().join(name)).ok();
        let mut elf = Vec::new();
        names.iter().find_map(open)?.take(4096).read_to_end(&mut elf).ok()?;
        largest_segment(&elf)
    }
}

fn bounds_for(limits: Limits) -> Bounds {
    Bounds {
        cpu: limits.time.mul_f64(STOP_FACTOR),
        wall: limits.time * 2 + Duration::from_secs(1),
        memory: limits.memory.0,
        output: limits.output.0,
        scratch: SCRATCH_BYTES,
        tasks: MAX_TASKS,
        interval: Duration::from_millis(10),
    }
}

/// The largest `p_memsz` among a 64-bit ELF file's program headers.
fn largest_segment(elf: &[u8]) -> Option<u64> {
    let number =
        |bytes: &[u8], at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (table, count) = (number(elf.strip_prefix(b"\x7fELF")?, 28)?, *elf.get(56)?);
    elf.get(table as usize..)?
        .chunks_exact(56)
        .take(count.into())
        .filter_map(|header| number(header, 40))
        .max()
}
