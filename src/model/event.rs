use super::SubmissionResult;

/// What a job tells whoever shows progress.
#[derive(Debug)]
pub enum Event<'a> {
    /// A stretch of work begins. `steps` are cases, or whatever else the job counts.
    Started {
        activity: &'a str,
        submissions: usize,
        steps: u64,
    },
    /// This many more steps ran, were reused or turned out not to be needed.
    Advanced(u64),
    Graded(&'a SubmissionResult),
    Warning(&'a str),
    /// The stretch of work that began last is over.
    Finished,
}

/// Called from any thread.
pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

impl<'a> Event<'a> {
    /// The start of work that is not counted by submission.
    pub fn started(activity: &'a str, steps: usize) -> Self {
        Self::Started { activity, submissions: 0, steps: steps as u64 }
    }
}
