use serde::{Deserialize, Serialize};

use super::Site;

/// How the files under one path were divided among their authors, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LayoutChoice {
    pub path: String,
    pub layout: LayoutKind,
    /// The course site that it was downloaded from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LayoutKind {
    Class,
    Student,
    /// Files that belong to no student.
    Repository,
}

impl std::fmt::Display for LayoutChoice {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = match (self.layout, self.site) {
            (LayoutKind::Class, Some(site)) => &format!("a class from {site:?}"),
            (LayoutKind::Class, None) => "a class",
            (LayoutKind::Student, _) => "one student's",
            (LayoutKind::Repository, _) => "a repository",
        };
        write!(f, "`{}` is {kind} ({})", self.path, self.reason)
    }
}
