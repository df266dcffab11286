//! What a checker program is given, in each convention, and what it leaves.

use super::checker_result::{CheckerResult, FeedbackFiles, read_result};
use crate::build::Executable;
use crate::exec::{bundle_of, files_in};
use crate::model::{Blob, Case, CheckerProgram, Convention, NamedFile, Result};
use crate::runner::bundle::Bundle;
use crate::runner::{Finished, Launch, StderrHandling};

/// A ruling comes before all that the checker quotes.
const MOST_SAID_BYTES: usize = 4 << 20;
const FEEDBACK: &str = "feedback";
/// The feedback file in which a testlib interactor leaves its result.
pub const RESULT: &str = "result";

/// A checker at work on one pass of one case.
pub(super) struct CheckerPass<'a> {
    pub checker: &'a CheckerProgram,
    pub executable: &'a Executable,
    pub case: &'a Case,
    pub input: Blob,
    pub answer: Blob,
    /// Carried from one pass to the next.
    pub feedback: FeedbackFiles,
}

impl<'a> CheckerPass<'a> {
    pub fn new(checker: &'a CheckerProgram, executable: &'a Executable, case: &'a Case) -> Self {
        let (input, answer) =
            (case.input.clone(), case.answer.clone().unwrap_or(Blob::Embedded(b"")));
        Self { checker, executable, case, input, answer, feedback: FeedbackFiles::new() }
    }

    /// The checker's working folder. `output` is there for a checker that takes it as a file.
    pub fn files(&self, output: Option<&Blob>) -> Result<Bundle> {
        // A bundle holds files alone, so an empty one makes the folder.
        let placeholder = (format!("{FEEDBACK}/.keep"), &Blob::Embedded(b""));
        let feedback =
            self.feedback.iter().map(|(name, content)| (format!("{FEEDBACK}/{name}"), content));
        let feedback: Vec<_> = feedback.chain([placeholder]).collect();
        let data = [("input", &self.input), ("answer", &self.answer)].into_iter();
        let data = data.chain(output.map(|output| ("output", output)));
        let own = self.case.files.iter().map(|file| (&*file.name, &file.content));
        bundle_of(
            own.chain(data).chain(feedback.iter().map(|(name, content)| (name.as_str(), *content))),
        )
    }

    pub fn launch(&self, files: &'a Bundle) -> Launch<'a> {
        let result = format!("{FEEDBACK}/{RESULT}");
        let fixed = match self.checker.convention {
            Convention::Testlib if self.checker.interactive => ["input", &result, "answer"],
            Convention::Testlib | Convention::Sinol => ["input", "output", "answer"],
            Convention::Cms => ["input", "answer", "output"],
            Convention::Icpc => ["input", "answer", "feedback/"],
        };
        let args = [&fixed.map(String::from)[..], &self.case.checker_args].concat();
        Launch {
            files: vec![files],
            collect: vec![FEEDBACK.into()],
            stderr: StderrHandling::Whole(MOST_SAID_BYTES),
            ..self.executable.launch(&args, self.checker.limits)
        }
    }

    /// Takes in the checker's files, and reads its decision. `said` is its standard output, and `output` the program's.
    pub fn conclude(
        &mut self,
        finished: &Finished,
        said: &[u8],
        output: &Blob,
    ) -> Result<CheckerResult> {
        self.feedback.clear();
        if let Some(files) = &finished.collected {
            for NamedFile { name, content } in files_in(files.stream(), |_| true)? {
                let name = name.strip_prefix(FEEDBACK).unwrap_or(&name).trim_start_matches('/');
                self.feedback.insert(name.into(), content);
            }
        }
        Ok(read_result(self.checker, finished, said, &self.feedback, output))
    }
}
