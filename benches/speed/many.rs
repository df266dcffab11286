//! Whether time and memory stay in step with the number of submissions.

use std::cell::Cell;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use crate::Options;
use crate::harness::Folder;
use crate::programs::{build_c, doubling_suite, multiplier};
use crate::race::{Race, at_most, check_report, peak_memory, timed};

const CASES: usize = 30;
const REPORTS: [&str; 5] = ["junit", "csv", "html", "gradescope", "feedback"];

pub fn measure(options: &Options) {
    let fewer = options.common.scaled(1000);
    let counts = [fewer, 10 * fewer];
    let folder = &Folder::new();
    doubling_suite(folder, "suite", CASES);
    // Linked dynamically, or 11,000 copies would take gigabytes.
    let [right, wrong] = [("right", 2), ("wrong", 3)].map(|(name, factor)| {
        (name, fs::read(build_c(folder, "gcc -O2 -s", name, &multiplier(factor))).unwrap())
    });
    for count in counts {
        for index in 0..count {
            let (label, executable) = if index % 5 == 4 { &wrong } else { &right };
            // The loader ignores the added bytes, but they make every submission a different one.
            let content = [executable, &index.to_le_bytes()[..]].concat();
            let path = folder.write(format!("class-{count}/{label}{index}/double"), content);
            fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        }
    }

    let peak = &Cell::new(0.0f64);
    let names = counts.map(|count| format!("{count} submissions"));
    let mut race = Race::new(&format!("many: {CASES} cases each, every report"), options);
    for (name, count) in names.iter().zip(counts) {
        race.enter(name, move || grade(folder, count, peak));
    }
    let medians = race.run(3);
    at_most("times the smaller class", medians.of(&names[1]) / medians.of(&names[0]), 11.0);
    at_most("MiB of all its processes", peak.get(), 500.0);
}

fn grade(folder: &Folder, count: usize, peak: &Cell<f64>) -> f64 {
    folder.remove("cache");
    folder.remove("reports");
    fs::create_dir(folder.path("reports")).unwrap();
    let mut command = folder.grader(&format!("run class-{count} --suite ./suite"));
    command.args(REPORTS.map(|format| format!("--{format}=reports/{format}")));
    let interval = Duration::from_millis(50);
    let seconds = timed(|| peak.set(peak.get().max(peak_memory(&mut command, interval))));
    assert_eq!(check_report(folder, count, CASES).len(), count, "submissions run");
    assert_eq!(fs::read_dir(folder.path("reports")).unwrap().count(), REPORTS.len());
    assert_eq!(fs::read_dir(folder.path("reports/feedback")).unwrap().count(), count);
    seconds
}
