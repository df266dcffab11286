//! How fast `stress` tries inputs, and how soon it finds a rare slip.

use serde::Deserialize;

use crate::race::{Race, at_least, at_most, cold_run, timed_grader};
use crate::{Options, tiny};

const JOBS: usize = 2;
const RARITY: usize = 10_000;

#[derive(Deserialize)]
struct Search {
    tried: usize,
    found: Option<serde::de::IgnoredAny>,
}

pub fn measure(options: &Options) {
    let cases = options.common.scaled(tiny::CASES);
    let folder = &tiny::prepare(cases);
    let (source, rarity) = (include_str!("../programs/plums.c"), options.common.scaled(RARITY));
    folder.write("right.c", source.replace("SLIP", "0"));
    folder.write(
        "slip.c",
        source.replace("SLIP", &format!("seconds >= 20 && (hash >> 20) % {rarity} == 0")),
    );
    let search = |file: &str, seconds: usize, seed: usize| {
        let words =
            format!("stress {file} --suite 2240 -j {JOBS} --seconds {seconds} --seed {seed}");
        let seconds = timed_grader(&mut folder.grader(&words));
        (seconds, folder.take_report::<Search>().remove(0))
    };

    // From source, as `stress` gets its program: the grader links dynamically, which costs each start.
    let from_source = &format!("run sources/double.c --suite ./suite -j {JOBS}");
    let (mut right_seeds, mut slip_seeds) = (1.., 1..);
    let mut race =
        Race::new(&format!("stress: the time for {cases} inputs to a C program"), options);
    race.enter("run, tiny cases", || cold_run(folder, from_source, 1, cases));
    race.enter("run, a static executable", || tiny::grade(folder, cases, "auto", JOBS));
    race.enter("stress", || {
        let (seconds, result) =
            search("right.c", options.common.scaled(5), right_seeds.next().unwrap());
        assert!(result.found.is_none(), "stress broke a right program");
        seconds * cases as f64 / result.tried as f64
    });
    let finding = format!("finding a slip of 1 in {rarity}");
    race.enter(&finding, || {
        let (seconds, result) = search("slip.c", 300, slip_seeds.next().unwrap());
        assert!(result.found.is_some(), "stress missed the slip in {} inputs", result.tried);
        seconds
    });
    let medians = race.run(5);
    let share = medians.of("run, tiny cases") / medians.of("stress");
    at_least("inputs a second, percent of run's", 100.0 * share, 80.0);
    at_most("seconds to find and shrink the slip", medians.of(&finding), 10.0);
}
