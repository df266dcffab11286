//! Tries a sequence on several threads, with the outcome that one thread would have had.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use crate::model::{Error, Result};
use crate::runner::interrupt;

pub enum End<T> {
    /// The earliest item that gave something.
    Found(T),
    Exhausted,
    OutOfTime,
    Failed(Error),
}

/// How many items were tried, up to and including the one that ended the race, and why it ended.
///
/// Items are handed out in order, and those under way always finish, so a quick later item never
/// wins over a slow earlier one.
pub fn race<L: Send, I, T: Send>(
    executors: &mut [L],
    items: impl Iterator<Item = I> + Send,
    deadline: Instant,
    attempt: impl Fn(&mut L, I) -> Result<Option<T>> + Sync,
) -> (u64, End<T>) {
    struct RaceState<S, T> {
        items: S,
        taken: u64,
        end: Option<(u64, End<T>)>,
    }
    let state = Mutex::new(RaceState { items, taken: 0, end: None });
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    let take = || {
        let mut state = lock();
        if state.end.is_some() {
            return None;
        }
        let end = match state.items.next() {
            None => End::Exhausted,
            Some(_) if interrupt::is_requested() => End::Failed(Error::interrupted()),
            Some(_) if Instant::now() >= deadline && state.taken > 0 => End::OutOfTime,
            Some(item) => {
                state.taken += 1;
                return Some((state.taken, item));
            }
        };
        state.end = Some((state.taken, end));
        None
    };
    let work = |executor: &mut L| {
        while let Some((number, item)) = take() {
            let Some(outcome) = attempt(executor, item).transpose() else { continue };
            let end = &mut lock().end;
            if end.as_ref().is_none_or(|(earliest, _)| number <= *earliest) {
                *end = Some((number, outcome.map_or_else(End::Failed, End::Found)));
            }
        }
    };
    std::thread::scope(|scope| {
        let Some((own, others)) = executors.split_first_mut() else { return };
        for executor in others {
            // If the system refuses a thread, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, || work(executor));
        }
        work(own);
    });
    lock().end.take().unwrap_or((0, End::Exhausted))
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::time::Duration;

    use super::*;

    fn later() -> Instant {
        Instant::now() + Duration::from_secs(600)
    }

    #[test]
    fn the_earliest_find_wins_whichever_ends_first() {
        // Items 5 and 6 end at the same moment, so over many rounds each is the first to report.
        for _ in 0..200 {
            let together = Barrier::new(2);
            let outcome = race(&mut [(), ()], 1.., later(), |(), item| {
                if item == 5 || item == 6 {
                    together.wait();
                }
                Ok((item >= 5).then_some(item))
            });
            assert!(matches!(outcome, (5, End::Found(5))));
        }
    }

    #[test]
    fn every_other_end_is_told_apart() {
        let nothing = |(): &mut (), _: u32| Ok(None::<()>);
        assert!(matches!(race(&mut [(), ()], 0..7, later(), nothing), (7, End::Exhausted)));
        assert!(matches!(race(&mut [(), ()], 0.., Instant::now(), nothing), (1, End::OutOfTime)));
        let third =
            |(): &mut (), item| if item == 3 { Err(Error::judge("")) } else { Ok(None::<()>) };
        assert!(matches!(race(&mut [(), ()], 1.., later(), third), (3, End::Failed(_))));
    }
}
