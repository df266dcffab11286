//! `grader clean`.

use super::exit::Exit;
use super::options::CacheArgs;
use crate::model::{Error, Result};
use crate::{cache, report, text};

pub fn clean(args: &CacheArgs) -> Result<Exit> {
    let unknown = || {
        Error::input("there is no default cache folder")
            .with_remedy("set HOME, or pass --cache-dir")
    };
    let folder = args.folder().ok_or_else(unknown)?;
    let freed = cache::clean(&folder)?;
    report::print(&format!(
        "Removed {freed} from {}\n",
        text::printable_line(folder.to_string_lossy().as_bytes())
    ));
    Ok(Exit::Success)
}
