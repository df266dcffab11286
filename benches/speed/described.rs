//! Validating a large input by its description, beside a validator that is written with testlib.

use std::fs::{self, File};

use crate::Options;
use crate::harness::{Folder, grader_binary};
use crate::programs::CPP_COMPILER;
use crate::race::{Race, at_most, timed};

const DESCRIPTION: &str = "input = \"\"\"\nn: 1..1e6\na[n]: -1e9..1e9\n\"\"\"\n";

pub fn measure(options: &Options) {
    let (folder, count) = (&Folder::new(), options.common.scaled(1_000_000).min(1_000_000) as i64);
    let numbers: Vec<String> =
        (1..=count).map(|n| (n * n * 7919 % 2_000_000_001 - 1_000_000_000).to_string()).collect();
    let input = format!("{count}\n{}\n", numbers.join(" "));
    folder.write_case("suite/1", &input, "0\n");
    folder.write("suite/suite.toml", DESCRIPTION);

    let mut race =
        Race::new(&format!("described: an input of {:.1} MB", input.len() as f64 / 1e6), options);
    race.enter("grader verify", || {
        let mut verify = folder.command(grader_binary());
        timed(|| assert!(verify.args(["verify", "./suite"]).status().unwrap().success()))
    });
    race.enter_peer("testlib", || {
        let header = std::env::var_os("TESTLIB").ok_or("TESTLIB does not name a testlib.h")?;
        folder.write("testlib.h", fs::read(header).map_err(|error| error.to_string())?);
        folder.write("validator.cpp", include_str!("../programs/validator.cpp"));
        let mut compiler = folder.command("/bin/sh");
        assert!(
            compiler
                .args(["-c", &format!("{CPP_COMPILER} -o validator validator.cpp")])
                .status()
                .unwrap()
                .success()
        );
        Ok(|| {
            let mut validator = folder.command(folder.path("validator"));
            validator.stdin(File::open(folder.path("suite/1.in")).unwrap());
            timed(|| assert!(validator.status().unwrap().success()))
        })
    });
    let medians = race.run(9);
    for (name, seconds) in &medians.peers {
        at_most(&format!("times {name}"), medians.of("grader verify") / seconds, 1.0);
    }
}
