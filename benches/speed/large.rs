//! One case whose input and output are too large to hold.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::Stdio;
use std::time::Duration;

use crate::Options;
use crate::harness::Folder;
use crate::programs::{C_COMPILER, build_c};
use crate::race::{Race, at_most, check_report, cold_run, peak_memory, timed};

const RUN: &str = "run upper --suite ./suite";

pub fn measure(options: &Options) {
    let megabytes = options.common.scaled(200);
    let folder = &Folder::new();
    let program = build_c(folder, C_COMPILER, "upper", include_str!("../programs/upper.c"));
    folder.write("suite/suite.toml", "time_limit = \"60s\"\noutput_limit = \"1GiB\"\n");
    let (input, answer) = (folder.path("suite/1.in"), folder.path("suite/1.ans"));
    let megabyte: String = (0..50_000).map(|n| format!("line {:014x}\n", n * 7919)).collect();
    for (path, text) in [(&input, megabyte.clone()), (&answer, megabyte.to_uppercase())] {
        let mut file = BufWriter::new(File::create(path).unwrap());
        (0..megabytes).for_each(|_| file.write_all(text.as_bytes()).unwrap());
    }

    let mut race = Race::new(&format!("large: {megabytes} MB of input and of output"), options);
    race.enter("program piped to cmp", || {
        timed(|| {
            let mut first = folder.command(&program);
            first.stdin(File::open(&input).unwrap()).stdout(Stdio::piped());
            let mut child = first.spawn().unwrap();
            let mut cmp = folder.command("cmp");
            cmp.arg("-").arg(&answer).stdin(child.stdout.take().unwrap());
            assert!(cmp.status().unwrap().success() && child.wait().unwrap().success());
        })
    });
    race.enter("grader", || cold_run(folder, RUN, 1, 1));
    let medians = race.run(7);
    at_most("times the pipe", medians.of("grader") / medians.of("program piped to cmp"), 1.5);

    // A run of its own, since looking this often takes time from the grader.
    folder.remove("cache");
    let peak = peak_memory(&mut folder.grader(RUN), Duration::from_millis(2));
    check_report(folder, 1, 1);
    at_most("MiB of all its processes", peak, 64.0);
}
