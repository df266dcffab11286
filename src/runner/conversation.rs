//! Two programs talking through the grader, which so learns what was said and who left first.

use std::io::{self, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::event::PollFlags;

use super::run::wait_for;
use super::{Facts, Finished, Launch, Run, RunError, Stdin, WorkerHandle};

/// A speaker is not read while this much of what it said is undelivered.
const BACKLOG: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Program,
    Interactor,
}

pub struct Conversation {
    pub program: Finished,
    pub interactor: Finished,
    /// Who closed their output first. The other may have failed only because of that.
    pub left_first: Speaker,
}

/// One side, with what it has said and the way to the other's input.
struct Side<'w> {
    speaker: Speaker,
    run: Run<'w>,
    undelivered: Vec<u8>,
    listener: Option<PipeWriter>,
}

/// Relays until both have ended. The program is stopped once `is_final` accepts the interactor's end.
pub fn converse(
    (program_worker, program): (&mut WorkerHandle, &Launch),
    (interactor_worker, interactor): (&mut WorkerHandle, &Launch),
    is_final: impl Fn(&Facts) -> bool,
    mut overhear: impl FnMut(Speaker, &[u8]),
) -> Result<Conversation, RunError> {
    let (program_stdin, to_program) = Stdin::pipe()?;
    let (interactor_stdin, to_interactor) = Stdin::pipe()?;
    let run = interactor_worker.start(interactor, interactor_stdin)?;
    let mut interactor = Side::new(Speaker::Interactor, run, to_program)?;
    let run = program_worker.start(program, program_stdin)?;
    let mut program = Side::new(Speaker::Program, run, to_interactor)?;
    let (mut left_first, mut chunk) = (None, vec![0; BACKLOG]);
    while !(program.is_done() && interactor.is_done()) {
        let ([a, b, c, d], [e, f, g, h]) = (interactor.awaited(), program.awaited());
        let ready = wait_for([a, b, c, d, e, f, g, h], None);
        for (side, ready) in [&mut interactor, &mut program].into_iter().zip(ready.chunks(4)) {
            side.run.attend(ready[0], ready[1]);
            if ready[2] {
                let count = side.run.read_ready(&mut chunk);
                overhear(side.speaker, &chunk[..count]);
                side.undelivered.extend(&chunk[..count]);
            }
            side.deliver();
            if side.run.is_silent() || side.run.is_over() {
                left_first.get_or_insert(side.speaker);
            }
        }
        let was_stopped = program.run.facts().is_some_and(|facts| facts.stopped.is_some());
        if was_stopped && left_first == Some(Speaker::Program) {
            // A slow interactor could take minutes over a flood that no longer matters.
            program.listener = None;
        }
        let verdict_is_in =
            interactor.run.is_over() && interactor.run.facts().is_none_or(&is_final);
        if verdict_is_in && left_first == Some(Speaker::Interactor) {
            program.run.stop();
        }
    }
    let left_first = left_first.unwrap_or(Speaker::Program);
    Ok(Conversation {
        program: program.run.finish()?,
        interactor: interactor.run.finish()?,
        left_first,
    })
}

impl<'w> Side<'w> {
    fn new(speaker: Speaker, run: Run<'w>, listener: PipeWriter) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&listener, true)?;
        Ok(Self { speaker, run, undelivered: Vec::new(), listener: Some(listener) })
    }

    fn awaited(&self) -> [Option<(BorrowedFd<'_>, PollFlags)>; 4] {
        let [reply, stderr, stdout] = self.run.sources();
        let listener = self.listener.as_ref().filter(|_| !self.undelivered.is_empty());
        let room = listener.map(|listener| (listener.as_fd(), PollFlags::OUT));
        [reply, stderr, stdout.filter(|_| self.undelivered.len() < BACKLOG), room]
    }

    fn deliver(&mut self) {
        if let Some(listener) = self.listener.as_mut().filter(|_| !self.undelivered.is_empty()) {
            match listener.write(&self.undelivered) {
                Ok(count) => drop(self.undelivered.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(_) => self.listener = None,
            }
        }
        // Words for someone who has left are dropped, so that the speaker meets no broken pipe.
        if self.listener.is_none() {
            self.undelivered.clear();
        }
        if self.run.is_silent() && self.undelivered.is_empty() {
            self.listener = None;
        }
    }

    fn is_done(&self) -> bool {
        self.run.is_over() && self.run.is_silent()
    }
}
