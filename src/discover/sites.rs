//! The names that course sites give to what students upload.

use super::file_kinds::stem;
use super::words::is_category;
use crate::model::{Site, Student};
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upload {
    pub student: Student,
    /// The name that the student gave the file. Empty for Moodle's folder and Blackboard's receipt.
    pub original: String,
    pub late: bool,
    /// Blackboard's time of the attempt.
    pub stamp: Option<String>,
    /// Canvas's attachment id, which grows with time.
    pub sequence: Option<u64>,
    /// Blackboard's name of the assignment.
    pub assignment: String,
}

impl Upload {
    pub fn new(name: &str, id: Option<&str>, site: Site, original: &str) -> Self {
        Self {
            student: Student {
                name: name.trim().into(),
                id: id.map(String::from),
                site,
                teammates: Vec::new(),
            },
            original: original.into(),
            late: false,
            stamp: None,
            sequence: None,
            assignment: String::new(),
        }
    }
}

/// Reads the names in one folder together, since one name alone can mislead.
pub fn recognise(names: &[&str]) -> Vec<Option<Upload>> {
    let heads: Vec<&str> = names.iter().filter_map(|name| Some(split_attempt(name)?.0)).collect();
    let assignment = shared_prefix(&heads, '_');
    // A student may call a file anything, so the outermost name decides.
    let read = |name: &&str| {
        let found = [moodle(name), blackboard(name, assignment)];
        found.into_iter().flatten().max_by_key(|upload| upload.original.len())
    };
    let uploads: Vec<Option<Upload>> = names.iter().map(read).collect();
    // `HW_1_2023001_attempt_...` fits Canvas's looser pattern too.
    if uploads.iter().flatten().count() * 2 <= names.len() && is_canvas_download(names) {
        return names.iter().map(|name| canvas(name)).collect();
    }
    uploads
}

/// What two or more different names begin with, up to and including a `separator`.
pub fn shared_prefix<'a>(names: &[&'a str], separator: char) -> &'a str {
    let Some(first) = names.first().filter(|first| names.iter().any(|name| name != *first)) else {
        return "";
    };
    let prefixes = first.rmatch_indices(separator).map(|(at, _)| &first[..=at]);
    let mut shared = prefixes.filter(|p| names.iter().all(|n| n.starts_with(p) && n != p));
    shared.next().unwrap_or_default()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn moodle(name: &str) -> Option<Upload> {
    let (head, tail) = name.split_once("_assignsubmission_")?;
    let (person, id) = head.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let original = tail.split_once('_').map_or("", |(_plugin, original)| original);
    let person = if person == "Participant" { format!("Participant {id}") } else { person.into() };
    Some(Upload::new(&person, Some(id), Site::Moodle, original))
}

/// Moodle calls the download `{course}-{assignment}-{id}.zip`, and that id is no problem number.
pub fn without_download_id(name: &str) -> &str {
    match stem(name).rsplit_once('-') {
        Some((rest, id)) if rest.contains('-') && is_number(id) => rest,
        _ => name,
    }
}

fn split_attempt(name: &str) -> Option<(&str, &str, &str)> {
    const SHAPE: &[u8] = b"0000-00-00-00-00-00";
    let (head, tail) = name.split_once("_attempt_")?;
    let (stamp, rest) = tail.split_at_checked(SHAPE.len())?;
    let shape = stamp.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    (shape.eq(SHAPE.iter().copied()) && head.contains('_')).then_some((head, stamp, rest))
}

/// Both the assignment and the user name may hold `_`, so `shared` says where the first ends.
fn blackboard(name: &str, shared: &str) -> Option<Upload> {
    let (head, stamp, rest) = split_attempt(name)?;
    let (assignment, user) = match head.strip_prefix(shared) {
        Some(user) if !shared.is_empty() => (shared, user),
        _ => head.rsplit_once('_')?,
    };
    let original = rest.strip_prefix('_').unwrap_or_default();
    let upload = Upload::new(user, Some(user), Site::Blackboard, original);
    Some(Upload { stamp: Some(stamp.into()), assignment: assignment.into(), ..upload })
}

/// The name in a Blackboard receipt, whose first line is `Name: Minsu Kim (kim01)`.
pub fn name_in_receipt(receipt: &[u8], user: &str) -> Option<String> {
    let text = text::decode(receipt);
    let (_, person) =
        text.split(['\n', '\r']).find(|line| !line.trim().is_empty())?.split_once(':')?;
    let name = person.trim().strip_suffix(&format!("({user})"))?.trim();
    (!name.is_empty()).then(|| name.into())
}

fn canvas(name: &str) -> Option<Upload> {
    let fields: Vec<&str> = name.split('_').collect();
    let anonymous = fields.iter().take(2).position(|&field| field == "anon");
    let id_at = match anonymous {
        Some(at) => at + 1 + usize::from(fields.get(at + 1) == Some(&"LATE")),
        None => 1 + fields.iter().skip(1).position(|field| is_number(field))?,
    };
    let (id, mut rest) = fields.get(id_at..)?.split_first()?;
    let mut late = fields[..id_at].iter().any(|field| field.eq_ignore_ascii_case("late"));
    if rest.first() == Some(&"LATE") {
        (late, rest) = (true, &rest[1..]);
    }
    let (sequence, original) = match rest {
        [entry @ ("text.html" | "link.html")] => (None, (*entry).into()),
        [attachment, original @ ..] if !original.is_empty() => {
            (Some(attachment.parse().ok()?), original.join("_"))
        }
        _ => return None,
    };
    let person = match anonymous {
        Some(_) => format!("anon_{id}"),
        None => fields[..(id_at - usize::from(late)).max(1)].join("_"),
    };
    let upload = Upload::new(&person, Some(id), Site::Canvas, &original);
    Some(Upload { late, sequence, ..upload })
}

/// `dp_2240_2_fast.cpp` fits Canvas's pattern too, so most of the folder has to, with people's names.
fn is_canvas_download(names: &[&str]) -> bool {
    let is_person = |upload: &Upload| !is_category(&upload.student.name);
    let fitting: Vec<Upload> = names.iter().filter_map(|n| canvas(n)).filter(is_person).collect();
    let has_real_id = fitting.iter().any(|upload| upload.late || upload.sequence >= Some(100));
    let has_several = fitting.iter().any(|upload| upload.student.name != fitting[0].student.name);
    fitting.len() * 2 >= names.len() && (has_real_id || has_several)
}

/// `Main.java` for the `Main-1.java` that Canvas makes of a second upload.
pub fn without_upload_counter(name: &str) -> Option<String> {
    let (base, counter) = stem(name).rsplit_once('-')?;
    let is_counter = is_number(counter) && counter.len() <= 2 && !base.is_empty();
    is_counter.then(|| [base, &name[stem(name).len()..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(names: &[&str]) -> Vec<String> {
        let describe = |u: Upload| {
            let late = if u.late { " late" } else { "" };
            format!("{}|{}|{}{late}", u.student.name, u.student.id.unwrap(), u.original)
        };
        recognise(names).into_iter().map(|upload| upload.map_or("-".into(), describe)).collect()
    }

    #[test]
    fn moodle_names_are_undone() {
        let names = [
            "김 민수_2240_assignsubmission_file",
            "Ann O_Neil_7_assignsubmission_file_",
            "Participant_9_assignsubmission_file_my_1_222_2253.c",
        ];
        assert_eq!(
            read(&names),
            ["김 민수|2240|", "Ann O_Neil|7|", "Participant 9|9|my_1_222_2253.c"]
        );
    }

    #[test]
    fn canvas_names_are_undone() {
        let names = [
            "kimminsu_2240_90001_dp_2253.cpp",
            "leejiwoo_LATE_12_90002_Main-1.java",
            "LATE_anon_aB3x9_90003_a.py",
            "park_13_text.html",
            "choi_14_90004_Kim_7_assignsubmission_file_2240.c",
        ];
        let expected = [
            "kimminsu|2240|dp_2253.cpp",
            "leejiwoo|12|Main-1.java late",
            "anon_aB3x9|aB3x9|a.py late",
            "park|13|text.html",
            "choi|14|Kim_7_assignsubmission_file_2240.c",
        ];
        assert_eq!(read(&names), expected);
        assert_eq!(read(&["boj_2240_2024_dp.cpp", "dp_2253_2_fast.cpp"]), ["-", "-"]);
    }

    #[test]
    fn blackboard_users_may_hold_underscores() {
        let names = [
            "HW_1_kim_a_attempt_2025-03-01-10-00-00_2240.c",
            "HW_1_lee_a_attempt_2025-03-01-11-00-00.txt",
        ];
        assert_eq!(read(&names), ["kim_a|kim_a|2240.c", "lee_a|lee_a|"]);
        assert_eq!(
            read(&["HW_1_2023001_attempt_2025-03-01-10-00-00_a.c"]),
            ["2023001|2023001|a.c"]
        );
        let receipt = "\u{feff}Name: Jiwoo Lee (lee_a)\r\nAssignment: HW_1\r\n";
        assert_eq!(name_in_receipt(receipt.as_bytes(), "lee_a").unwrap(), "Jiwoo Lee");
    }
}
