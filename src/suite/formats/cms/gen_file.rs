//! `gen/GEN`: a line for each case, and comments that start subtasks.

use crate::model::Result;
use crate::score::POINTS_RANGE;
use crate::suite::formats::package::MOST_CASES;
use crate::suite::tree::Tree;
use crate::text::{self, shell};

pub const FILE_NAME: &str = "gen/GEN";

#[derive(Default)]
pub struct GenFile {
    pub lines: Vec<GenLine>,
    /// Of each subtask.
    pub points: Vec<f64>,
}

pub struct GenLine {
    /// The generator's.
    pub args: Vec<String>,
    /// The file that the input is a copy of.
    pub copied: Option<String>,
    pub subtask: Option<usize>,
}

impl GenFile {
    pub fn read(tree: &Tree) -> Result<Option<Self>> {
        let Some(file) = tree.get(FILE_NAME) else { return Ok(None) };
        let (content, mut read) =
            (text::decode(&file.content.read()?).into_owned(), Self::default());
        for (line, number) in content.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            let error = |cause: &str| tree.error(FILE_NAME, cause).at_line(number);
            let (args, comment) = line.split_once('#').unwrap_or((line, ""));
            let (args, comment) = (args.trim(), comment.trim());
            let (points, copied) = (comment.strip_prefix("ST:"), comment.strip_prefix("COPY:"));
            if !args.is_empty() && points.or(copied).is_some() {
                return Err(error("a line holds a case or a command, and not both"));
            } else if comment.starts_with("STDEP:") {
                return Err(error("subtasks that depend on others are not supported")
                    .with_remedy("state `score_type` in task.yaml"));
            } else if let Some(points) = points {
                if read.points.is_empty() && !read.lines.is_empty() {
                    return Err(error("cases stand before this first subtask"));
                }
                let points =
                    points.trim().parse().ok().filter(|points| POINTS_RANGE.contains(points));
                read.points.push(points.ok_or_else(|| error("`ST:` needs a number of points"))?);
            } else if !args.is_empty() || copied.is_some() {
                read.lines.push(GenLine {
                    args: shell::simple_commands(args).concat(),
                    copied: copied.map(|name| name.trim().into()),
                    subtask: read.points.len().checked_sub(1),
                });
            }
            if read.lines.len().max(read.points.len()) > MOST_CASES {
                return Err(error(&format!("a task may have {MOST_CASES} cases at most")));
            }
        }
        Ok(Some(read))
    }
}
