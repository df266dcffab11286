//! Runs contenders in turn, and prints their medians and the targets.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::Options;
use crate::harness::{Folder, Graded, median, processes};

pub struct Race<'a> {
    options: &'a Options,
    contenders: Vec<Contender<'a>>,
}

struct Contender<'a> {
    name: String,
    is_peer: bool,
    /// Gives the seconds that count, and panics on a wrong verdict.
    run: Box<dyn FnMut() -> f64 + 'a>,
    seconds: Vec<f64>,
}

/// Median seconds.
pub struct Medians {
    by_name: BTreeMap<String, f64>,
    pub peers: Vec<(String, f64)>,
}

impl Medians {
    pub fn of(&self, name: &str) -> f64 {
        self.by_name[name]
    }
}

impl<'a> Race<'a> {
    pub fn new(title: &str, options: &'a Options) -> Self {
        println!("\n{title}");
        Self { options, contenders: Vec::new() }
    }

    /// The first to enter is the baseline.
    pub fn enter(&mut self, name: &str, run: impl FnMut() -> f64 + 'a) {
        self.push(name, false, Box::new(run));
    }

    /// `prepare` gives the peer's run, or why it cannot take part.
    pub fn enter_peer<F>(&mut self, name: &str, prepare: impl FnOnce() -> Result<F, String>)
    where
        F: FnMut() -> f64 + 'a,
    {
        match (self.options.peer_rounds > 0).then(prepare) {
            Some(Ok(run)) => self.push(name, true, Box::new(run)),
            Some(Err(reason)) => println!("  {name} is absent: {reason}"),
            None => {}
        }
    }

    /// Each round runs everyone once, in order, so a slow spell of the machine is shared.
    pub fn run(mut self, usual_rounds: u32) -> Medians {
        // Or the files just made would be written out during the first round.
        rustix::fs::sync();
        for round in 0..self.options.rounds.unwrap_or(usual_rounds) {
            let takes_part = |c: &&mut Contender| !c.is_peer || round < self.options.peer_rounds;
            for contender in self.contenders.iter_mut().filter(takes_part) {
                contender.seconds.push((contender.run)());
            }
        }
        let mut medians = Medians { by_name: BTreeMap::new(), peers: Vec::new() };
        let baseline = median(self.contenders[0].seconds.clone());
        for Contender { name, is_peer, mut seconds, .. } in self.contenders {
            seconds.sort_by(f64::total_cmp);
            let (middle, rounds) = (median(seconds.clone()), seconds.len());
            let [shown, least, most] = [middle, seconds[0], seconds[rounds - 1]].map(duration);
            let ratio = middle / baseline;
            println!("  {name:<32}{shown:>10} {ratio:>8.3}x   {least} to {most} in {rounds} runs");
            medians.peers.extend(is_peer.then(|| (name.clone(), middle)));
            medians.by_name.insert(name, middle);
        }
        medians
    }

    fn push(&mut self, name: &str, is_peer: bool, run: Box<dyn FnMut() -> f64 + 'a>) {
        self.contenders.push(Contender { name: name.into(), is_peer, run, seconds: Vec::new() });
    }
}

fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.2} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

pub fn at_most(what: &str, value: f64, bound: f64) {
    target(value <= bound, &format!("{what}: {value:.2}, at most {bound}"));
}

pub fn at_least(what: &str, value: f64, bound: f64) {
    target(value >= bound, &format!("{what}: {value:.2}, at least {bound}"));
}

fn target(met: bool, text: &str) {
    println!("  {:<7}{text}", if met { "met" } else { "MISSED" });
}

pub fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Times a grader. Its exit status may say that a submission failed, but no more than that.
pub fn timed_grader(command: &mut Command) -> f64 {
    timed(|| assert!(matches!(command.status().unwrap().code(), Some(0 | 1)), "{command:?}"))
}

/// Runs a grader, and gives the most MiB that it and all processes below it held together.
pub fn peak_memory(command: &mut Command, interval: Duration) -> f64 {
    let mut peak: f64 = 0.0;
    let status = processes::watch(command, interval, |processes| {
        let files = processes.iter().flat_map(|process| process.descriptors());
        let files: BTreeMap<u64, f64> = files.filter(|(_, mib)| *mib > 0.0).collect();
        let resident: f64 = processes.iter().map(|process| process.mib("VmHWM")).sum();
        peak = peak.max(resident + files.values().sum::<f64>());
    });
    assert!(matches!(status.code(), Some(0 | 1)), "{command:?}");
    assert!(peak > 0.0, "the run ended before its memory was read");
    peak
}

/// Calls `work(lane, index)` for each index below `count`, on `jobs` threads.
pub fn in_parallel(jobs: usize, count: usize, work: impl Fn(usize, usize) + Sync) {
    let next = AtomicUsize::new(0);
    let run_lane = |lane| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.take_while(|&index| index < count).for_each(|index| work(lane, index));
    };
    std::thread::scope(|scope| {
        for lane in 1..jobs {
            scope.spawn(move || run_lane(lane));
        }
        run_lane(0);
    });
}

/// Checks the last report: every case is WA where the path holds `wrong`, and AC elsewhere.
/// Gives the paths of the submissions that ran, rather than came from the cache.
pub fn check_report(folder: &Folder, submissions: usize, cases: usize) -> Vec<String> {
    let results: Vec<Graded> = folder.take_report();
    assert_eq!(results.len(), submissions, "submissions graded");
    for result in &results {
        let verdict = if result.path.contains("wrong") { "WA" } else { "AC" };
        let matching = result.cases.iter().filter(|case| case.verdict == verdict).count();
        assert_eq!(matching, cases, "cases of {} that got {verdict}", result.path);
    }
    results.into_iter().filter(|result| !result.cached).map(|result| result.path).collect()
}

/// Times `grader {words}` from an empty cache, and checks its report.
pub fn cold_run(folder: &Folder, words: &str, submissions: usize, cases: usize) -> f64 {
    folder.remove("cache");
    let seconds = timed_grader(&mut folder.grader(words));
    assert_eq!(check_report(folder, submissions, cases).len(), submissions, "submissions run");
    seconds
}
