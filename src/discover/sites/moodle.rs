//! Moodle: `{name}_{participant id}_assignsubmission_{plugin}`, as a folder or before a file's name.

use super::upload::{Upload, student};
use crate::language::stem;
use crate::model::Site;
use crate::text::is_number;

pub fn read(name: &str) -> Option<Upload> {
    let (head, tail) = name.split_once("_assignsubmission_")?;
    let (person, id) = head.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let original = tail.split_once('_').map_or("", |(_plugin, original)| original);
    let person = if person == "Participant" { format!("Participant {id}") } else { person.into() };
    Some(Upload::new(student(&person, Some(id), Site::Moodle), original))
}

/// The name of the download, `{course}-{assignment}-{id}.zip`, without that id.
pub fn without_download_id(name: &str) -> &str {
    match stem(name).rsplit_once('-') {
        Some((rest, id)) if rest.contains('-') && is_number(id) => rest,
        _ => name,
    }
}
