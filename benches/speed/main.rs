//! Times the grader beside baselines and other tools. docs/contributing/benchmarks.md gives the method.

mod class;
mod coursework;
mod described;
#[path = "../harness/mod.rs"]
mod harness;
mod large;
mod loops;
mod many;
mod peers;
mod programs;
mod race;
mod repository;
mod stress;
mod tiny;

use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Options {
    /// Default: all of them.
    rows: Vec<Row>,
    /// Timed runs of each contender. Default: from 3 to 200, by the row.
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Other tools are slow, so they take part in this many rounds only. 0 leaves them out.
    #[arg(long, default_value_t = 3)]
    peer_rounds: u32,
    #[command(flatten)]
    common: harness::CommonOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Row {
    /// 3,000 tiny cases of one executable, with one job and with two
    Tiny,
    /// One executable on one case, start to exit
    Single,
    /// One case with 200 MB of input and of output
    Large,
    /// Inputs tried each second by `stress`
    Stress,
    /// A class of 60, from an empty cache and again unchanged
    Class,
    /// 24 programs, half of which loop, with one job and with two
    Loops,
    /// Programs near their limit, beside loops that use much memory
    Crowding,
    /// A class of 60 with a Makefile and command cases
    Make,
    /// A class of 60 with tests in pytest, and the memory for 600
    Pytest,
    /// A class of 60 with tests in JUnit
    Junit,
    /// Validating 10 MB by a description
    Described,
    /// A repository of 5,000 solutions: cold, unchanged, and with one file changed
    Repository,
    /// 1,000 and 10,000 submissions, with every report
    Many,
}

fn main() {
    let options = Options::parse();
    if !options.common.bench {
        return;
    }
    println!("{}", harness::describe_machine());
    if options.common.scale != 1.0 {
        println!("Scale {}: the targets are set for scale 1.", options.common.scale);
    }
    for row in if options.rows.is_empty() { Row::value_variants() } else { &options.rows } {
        match row {
            Row::Tiny => tiny::many_cases(&options),
            Row::Single => tiny::one_case(&options),
            Row::Large => large::measure(&options),
            Row::Stress => stress::measure(&options),
            Row::Class => class::measure(&options),
            Row::Loops => loops::speed_up(&options),
            Row::Crowding => loops::crowding(&options),
            Row::Make => coursework::make(&options),
            Row::Pytest => coursework::pytest(&options),
            Row::Junit => coursework::junit(&options),
            Row::Described => described::measure(&options),
            Row::Repository => repository::measure(&options),
            Row::Many => many::measure(&options),
        }
    }
}
