//! Programs that need no toolchain of the grader's.

use super::definition::{Language, ProgramForm, list, words};

/// Whether a file that starts so is compiled code, and so must not be read as text: that is slow.
pub fn is_elf(start: &[u8]) -> bool {
    start.starts_with(b"\x7fELF")
}

/// An ELF file, or a script with a `#!` line.
pub fn ready() -> Language {
    Language {
        form: ProgramForm::Executable,
        run: words("{dir}/{entry}"),
        ..Language::blank("executable")
    }
}

/// An ICPC program folder that brings its own `build` or `run` script.
pub fn scripted() -> Language {
    Language {
        form: ProgramForm::Scripted,
        compile: list(&["/bin/sh", "-c", "[ ! -f build ] || ./build"]),
        run: words("{dir}/run"),
        ..Language::blank("build-script")
    }
}
