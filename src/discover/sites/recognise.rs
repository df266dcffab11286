//! Tells which site a folder was downloaded from, by all the names in it: one alone can mislead.

use std::collections::HashSet;

use super::upload::{DownloadEntry, Upload};
use super::{autolab, blackboard, brightspace, canvas, gradescope, moodle};
use crate::discover::matching::Matcher;
use crate::discover::tree::{Content, Folder};
use crate::model::{Site, Student};

/// A download's entries.
pub struct RecognisedNames {
    pub site: Site,
    /// One for each file of the folder, then one for each folder.
    pub entries: Vec<DownloadEntry>,
    /// What the site's index lists and the folder lacks, with its author.
    pub absent: Vec<(String, Student)>,
}

pub fn is_download(folder: &Folder) -> bool {
    gradescope::is_export(folder) || recognise(folder, &Matcher::default()).is_some()
}

pub fn recognise(folder: &Folder, matcher: &Matcher) -> Option<RecognisedNames> {
    // The `._` files of macOS repeat the name of the file that they describe.
    let files = folder.files.iter().map(|f| if f.name.starts_with("._") { "" } else { &f.name });
    let names: Vec<&str> = files.chain(folder.folders.iter().map(|f| &*f.name)).collect();
    if gradescope::is_export(folder) {
        let (entries, absent) = gradescope::read(folder, &names);
        return Some(RecognisedNames { site: Site::Gradescope, entries, absent });
    }
    let uploads = marked_uploads(folder, &names);
    let as_canvas: Vec<_> = names.iter().map(|name| canvas::readings(name)).collect();
    if is_rather_canvas(&uploads, &as_canvas) {
        let entries = canvas::settle(&as_canvas, matcher);
        return Some(RecognisedNames { site: Site::Canvas, entries, absent: Vec::new() });
    }
    let site = uploads.iter().flatten().next()?.student.site;
    let entry = |(upload, name): (Option<Upload>, &str)| match upload {
        Some(upload) => upload.into_entry(),
        None if site == Site::Brightspace && name == brightspace::INDEX => {
            DownloadEntry::Unowned(Content::ignored("Brightspace's index"))
        }
        None => DownloadEntry::Other,
    };
    let entries = uploads.into_iter().zip(names).map(entry).collect();
    Some(RecognisedNames { site, entries, absent: Vec::new() })
}

/// Each name as read by the sites whose names carry a mark of their own, as Canvas's do not.
fn marked_uploads(folder: &Folder, names: &[&str]) -> Vec<Option<Upload>> {
    let together = blackboard::read(folder, names).into_iter().zip(brightspace::read(names));
    // A student may call a file anything, so the outermost name decides.
    let outermost = |(name, (blackboard, brightspace)): (&&str, _)| {
        let found = [moodle::read(name), autolab::read(name), blackboard, brightspace];
        found.into_iter().flatten().max_by_key(|upload| upload.original.len())
    };
    names.iter().zip(together).map(outermost).collect()
}

/// Whether Canvas explains the folder best. `HW_1_2023001_attempt_...` fits its loose pattern too,
/// and one Canvas user may upload any number of files named like another site's.
fn is_rather_canvas(marked: &[Option<Upload>], as_canvas: &[Vec<Upload>]) -> bool {
    let unmarked = marked.iter().zip(as_canvas).filter(|(marked, _)| marked.is_none());
    let users: HashSet<&Student> =
        unmarked.filter_map(|(_, readings)| Some(&readings.first()?.student)).collect();
    let are_most_marked = marked.iter().flatten().count() * 2 > marked.len();
    canvas::is_download(as_canvas) && (!are_most_marked || users.len() >= 2)
}

/// The upload that a folder's name alone stands for.
pub fn upload_folder(name: &str) -> Option<Upload> {
    moodle::read(name).or_else(|| brightspace::read(&[name]).pop()?)
}

/// A download's own name without the id or date that the site added, which is no problem's number.
pub fn without_site_numbers(name: &str, site: Site) -> &str {
    match site {
        Site::Brightspace => brightspace::without_download_date(name),
        Site::Gradescope if name.starts_with("assignment_") => "",
        _ => moodle::without_download_id(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::discover::tree::File;

    fn read(names: &[&str]) -> Vec<String> {
        let file = |name: &&str| File {
            name: (*name).into(),
            path: (*name).into(),
            content: Content::special(),
        };
        let folder = Folder { files: names.iter().map(file).collect(), ..Folder::default() };
        let describe = |entry| match entry {
            DownloadEntry::Upload(u) => {
                let late = if u.late { " late" } else { "" };
                format!("{}|{}|{}{late}", u.student.name, u.student.id.unwrap(), u.original)
            }
            DownloadEntry::Unowned(_) => "unowned".into(),
            DownloadEntry::Other => "-".into(),
        };
        let found = recognise(&folder, &Matcher::default());
        found.into_iter().flat_map(|found| found.entries).map(describe).collect()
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
    }

    #[test]
    fn three_numbers_in_a_canvas_name_are_settled_or_refused() {
        for (names, expected) in [
            (&["team_1_501_90001_sum.py"][..], "team_1|501|sum.py"),
            (&["team_1_LATE_501_90001_sum.py"], "team_1|501|sum.py late"),
            (&["team_1_501_text.html"], "team_1|501|text.html"),
            (&["team_1_70501_9001_a.py", "team_2_70502_9002_a.py"], "team_1|70501|a.py"),
            (&["team_101_501_90001_a.py", "team_101_501_90002_b.py"], "team_101|501|a.py"),
            (&["team_101_501_90001_a.py", "lee_502_90002_a.py"], "team_101|501|a.py"),
            (&["kim_501_90001_1_sum.py"], "kim|501|1_sum.py"),
            (&["kim_501_90001_2240_sum.py"], "kim|501|2240_sum.py"),
            (&["kim_LATE_5_901_90001_sum.py"], "kim|5|90001_sum.py late"),
            (&["kim_5_901_20231234_a.py", "lee_6_902_a.py"], "kim|5|20231234_a.py"),
            (&["kim_501_90001_90009_a.py", "kim_501_90002_b.py"], "kim|501|90009_a.py"),
            (&["kim_501_90001_90009_a.py", "lee_502_90002_a.py"], "unowned"),
        ] {
            assert_eq!(read(names)[0], expected, "{names:?}");
        }
    }

    #[test]
    fn many_files_named_like_another_sites_do_not_hide_a_canvas_download() {
        let posing = (1..6).map(|n| format!("eve_9_9100{n}_Kim_7_assignsubmission_file_{n}.c"));
        let posing: Vec<String> = posing.collect();
        let mut names = vec!["kim_7_90001_a.c", "lee_8_90002_a.c"];
        names.extend(posing.iter().map(String::as_str));
        assert!(read(&names)[2..].iter().all(|line| line.starts_with("eve|9|")));
    }

    #[test]
    fn blackboard_users_may_hold_underscores() {
        let names = [
            "HW_1_kim_a_attempt_2025-03-01-10-00-00_2240.c",
            "HW_1_lee_a_attempt_2025-03-01-11-00-00.txt",
        ];
        assert_eq!(read(&names), ["kim_a|kim_a|2240.c", "lee_a|lee_a|"]);
        assert_eq!(
            read(&["HW_1_2023001_Versuch_2025-03-01-10-00-00_a.c"]),
            ["2023001|2023001|a.c"]
        );
    }

    #[test]
    fn autolab_addresses_and_files_may_hold_underscores() {
        let names = ["a_b@x.edu_12_sum.py", "3_c@x.edu_my_sum.py"];
        assert_eq!(read(&names), ["a_b@x.edu|a_b@x.edu|sum.py", "c@x.edu|c@x.edu|my_sum.py"]);
    }

    #[test]
    fn a_repositorys_names_are_no_download() {
        for names in [
            &["boj_2240_2024_dp.cpp", "dp_2253_2_fast.cpp"][..],
            &["my_run_log_2025-03-01-10-00-00.txt"],
            &["2240-1 - Plum - greedy.c", "2240-2 - Plum - 2024-01-05.c"],
            &["icon@2x_1_dark.png"],
        ] {
            assert_eq!(read(names), [""; 0], "{names:?}");
        }
    }
}
