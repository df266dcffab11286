//! Spreads work over lanes.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Judge, Lane};

impl Judge {
    /// Runs `work` on `lanes` threads, this one among them.
    pub fn on_lanes<R: Send>(&self, lanes: usize, work: impl Fn(&mut Lane) -> R + Sync) -> Vec<R> {
        std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn =
                |_| std::thread::Builder::new().spawn_scoped(scope, || work(&mut self.lane())).ok();
            let others: Vec<_> = (1..lanes).filter_map(spawn).collect();
            let own = work(&mut self.lane());
            let joined = others.into_iter().map(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            joined.chain([own]).collect()
        })
    }

    /// `work` for each item, on up to `lanes` threads, with the results in the items' order.
    pub fn map<T: Sync, R: Send>(
        &self,
        lanes: usize,
        items: &[T],
        work: impl Fn(&mut Lane, &T) -> R + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let shares = self.on_lanes(lanes.min(items.len()), |lane| {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            taken
                .map_while(|index| Some((index, work(lane, items.get(index)?))))
                .collect::<Vec<_>>()
        });
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
