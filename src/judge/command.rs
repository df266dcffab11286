//! Fills in a language's commands, and turns limits into the runner's bounds.

use std::path::Path;
use std::time::Duration;

use super::staging::{Staged, as_argument};
use super::{Executable, Toolchain};
use crate::model::Limits;
use crate::runner::{Bounds, Launch, is_system_path};

pub const BINARY: &str = "program.out";
pub const SCRATCH_BYTES: u64 = 64 << 20;
const MAX_TASKS: u32 = 128;

/// Replaces each `{name}` that `values` has, and never looks inside what it put in.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece
            .split_once('}')
            .and_then(|(name, rest)| Some((values.iter().find(|v| v.0 == name)?.1, rest)));
        let (first, second) = known.unwrap_or(("{", piece));
        filled.extend([first, second]);
    }
    filled
}

impl Toolchain {
    pub(super) fn command(&self, template: &[String], values: &[(&str, &str)]) -> Vec<String> {
        let (tool, home) = (self.tool.to_string_lossy(), self.home.to_string_lossy());
        let values = [&[("tool", &*tool), ("home", &*home), ("binary", BINARY)], values].concat();
        template.iter().map(|word| fill(word, &values)).collect()
    }

    /// The whole environment: nothing of the grader's own gets in.
    pub(super) fn environment(&self) -> Vec<String> {
        let outside =
            self.tool.parent().filter(|folder| folder.is_absolute() && !is_system_path(folder));
        let own_bin = outside.map(|folder| format!("{}:", folder.display())).unwrap_or_default();
        let mut env = vec![format!("PATH={own_bin}/usr/bin:/bin")];
        env.extend(
            ["HOME={scratch}", "TMPDIR={scratch}", "LC_ALL=C.UTF-8", "ONLINE_JUDGE=1"]
                .map(String::from),
        );
        if outside.is_some() && self.home.join("lib/gcc").is_dir() {
            env.push("LD_LIBRARY_PATH={home}/lib64:{home}/lib".into());
        }
        for (name, value) in &self.language.env {
            env.retain(|entry| entry.split('=').next() != Some(name));
            env.push(format!("{name}={value}"));
        }
        self.command(&env, &[])
    }
}

impl Staged {
    pub(super) fn compile_command(&self) -> Vec<String> {
        let entry = as_argument(&self.files[0].name);
        let values = [("entry", &*entry), ("main_class", &*self.main_class), ("dir", ".")];
        let template = &self.toolchain.language.compile;
        let words = template.iter().zip(self.toolchain.command(template, &values));
        let mut argv: Vec<_> = words
            .flat_map(
                |(word, filled)| {
                    if word == "{sources}" { self.compiled_names() } else { vec![filled] }
                },
            )
            .collect();
        resolve_command(&mut argv);
        argv
    }
}

/// A bare command name is one of the system's.
fn resolve_command(argv: &mut [String]) {
    if let Some(name) = argv.first_mut().filter(|name| !name.contains('/')) {
        let folder = if Path::new("/usr/bin").join(&*name).exists() { "/usr/bin" } else { "/bin" };
        *name = format!("{folder}/{name}");
    }
}

impl Executable {
    pub(super) fn launch(&self, args: &[String], limits: Limits) -> Launch<'_> {
        let Staged { toolchain, files, main_class, interpreter, .. } = &*self.staged;
        let memory_mib = limits.memory.0 >> 20;
        // A runtime needs about 32 MiB beside its heap, and a JVM refuses a stack above 1 GiB.
        let heap_mib = memory_mib.saturating_sub(32).max(32);
        let stack_kib = ((limits.memory.0 >> 10) / 10 * 9).clamp(512, 1 << 20);
        let [memory_mib, heap_mib, stack_kib] =
            [memory_mib, heap_mib, stack_kib].map(|n| n.to_string());
        let values = [
            ("dir", &*self.shown_as),
            ("entry", &*files[0].name),
            ("main_class", main_class),
            ("memory_mib", &memory_mib),
            ("heap_mib", &heap_mib),
            ("stack_kib", &stack_kib),
        ];
        let mut argv =
            [interpreter, &toolchain.command(&toolchain.language.run, &values), args].concat();
        resolve_command(&mut argv);
        Launch {
            argv,
            env: self.environment.clone(),
            grants: &toolchain.run_grants,
            program: Some(&self.folder.0),
            bounds: bounds_for(limits),
            files: Vec::new(),
            collect: None,
            merge_streams: false,
        }
    }
}

fn bounds_for(limits: Limits) -> Bounds {
    Bounds {
        // A little past the limit, so that a near miss finishes and can be told from a hopeless run.
        cpu: limits.time.mul_f64(1.15),
        wall: limits.time * 2 + Duration::from_secs(1),
        memory: limits.memory.0,
        output: limits.output.0,
        scratch: SCRATCH_BYTES,
        tasks: MAX_TASKS,
        interval: Duration::from_millis(10),
    }
}

#[cfg(test)]
mod tests {
    use super::fill;

    #[test]
    fn a_value_is_never_taken_for_a_placeholder() {
        let values = [("entry", "{dir}.py"), ("dir", "/p")];
        assert_eq!(fill("{dir}/{entry} { {other}", &values), "/p/{dir}.py { {other}");
    }
}
