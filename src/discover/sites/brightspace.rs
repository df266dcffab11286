//! Brightspace: a folder `{user id}-{assignment id} - {name} - {date}` for each attempt, or files
//! with ` - {file}` added to that.

use super::stamp;
use super::upload::{Upload, student};
use crate::discover::words::words;
use crate::language::stem;
use crate::model::Site;
use crate::text::is_number;

pub const INDEX: &str = "index.html";

/// The upload that each of the names in one folder stands for.
pub fn read(names: &[&str]) -> Vec<Option<Upload>> {
    let mut uploads: Vec<_> = names.iter().map(|name| upload(name)).collect();
    // `2240-1 - Plum - greedy` has the shape too, so some name must hold a date and a time.
    if !uploads.iter().flatten().any(|upload| is_date_and_time(&upload.attempt)) {
        uploads.fill(None);
    }
    uploads
}

fn upload(name: &str) -> Option<Upload> {
    let (ids, rest) = name.split_once(" - ")?;
    let (user, _) = ids.split_once('-').filter(|(a, b)| is_number(a) && is_number(b))?;
    let fields: Vec<&str> = rest.split(" - ").collect();
    // A person's or a group's name may hold the separator.
    let date_at = (1..fields.len()).find(|&at| is_date_and_time(fields[at])).unwrap_or(1);
    let date = *fields.get(date_at)?;
    let student = student(&fields[..date_at].join(" - "), Some(user), Site::Brightspace);
    let upload = Upload::new(student, &fields[date_at + 1..].join(" - "));
    Some(Upload { attempt: date.into(), stamp: stamp::of_local_date(date), ..upload })
}

/// Whether the text has a year, a day, a month and a time, readable or not.
fn is_date_and_time(text: &str) -> bool {
    let words = words(text);
    let numbers: Vec<u64> = words.iter().filter_map(|word| word.number).collect();
    let has_year = numbers.iter().any(|number| (1000..3000).contains(number));
    let has_extension = stem(text) != text;
    has_year && numbers.len() >= 3 && words.len() >= 4 && !has_extension
}

/// The name of the download, `{assignment} Download {date}.zip`, without that date.
pub fn without_download_date(name: &str) -> &str {
    name.rsplit_once(" Download ").map_or(name, |(assignment, _)| assignment)
}
