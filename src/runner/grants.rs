//! The parts of the machine that every program may read.

use std::path::Path;

/// Not all of /usr: containers keep their projects in /usr/src and /usr/local/src.
pub const SYSTEM_PATHS: &[&str] = &[
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/include",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/nix/store",
];

pub const NULL_DEVICE: &str = "/dev/null";

/// Endless devices. A compiler does not get them, so including one fails at once.
pub const RUN_DEVICES: &[&str] = &["/dev/zero", "/dev/urandom", "/dev/random"];

pub fn is_system_path(path: &Path) -> bool {
    SYSTEM_PATHS.iter().any(|system| path.starts_with(system))
}
