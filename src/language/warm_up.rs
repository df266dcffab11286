//! Work that many builds in one language would repeat, and how to do it once.

#[derive(Debug)]
pub struct WarmUp {
    /// The start of the names of the files that it leaves.
    pub product: &'static str,
    /// Making it costs about what it saves in this many builds.
    pub pays_from: usize,
    pub source_name: &'static str,
    /// The grader's own text, so that no submission has a say in it.
    pub source: fn() -> String,
    /// Turns the language's compile command into the one that makes the product.
    pub command: fn(&[String]) -> Vec<String>,
    pub delivery: Delivery,
}

/// How a build gets the product. It can alter it in neither way.
#[derive(Clone, Copy, Debug)]
pub enum Delivery {
    /// A copy in its working folder. A build without one does the same work itself.
    Copied,
    /// A read-only folder, named by this flag with its path for `{folder}`. A framework's shell
    /// lines find the flag in `$GRADER_WARM_UP`.
    Shown(&'static str),
}
