use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use super::*;

const SOURCE: &[u8] = C.as_bytes();

#[test]
fn a_folder_zip_or_clone_for_each_student_names_the_author() {
    let place = Place::with(&[("class/kim/2240.c", C)]);
    assert_eq!(place.graded(&["class"]), ["kim/2240.c 2240 by kim"]);
    place.write("class/1042/plum/main.c", C);
    place.write("class/lee.zip", zipped(&[("hw/2253.c", SOURCE)]));
    let expected = [
        "1042/plum/main.c 2240 by 1042",
        "kim/2240.c 2240 by kim",
        "lee.zip/hw/2253.c 2253 by lee",
    ];
    assert_eq!(place.graded(&["class"]), expected);
    assert_eq!(place.graded(&["class/1042", "class/kim", "class/lee.zip"]), expected);
    assert_eq!(place.graded(&[""]), expected.map(|line| format!("class/{line}")));

    let clones = [
        ("plum-a-b/.git/HEAD", ""),
        ("plum-a-b/main.c", C),
        ("plum-c/.git/HEAD", ""),
        ("plum-c/main.c", C),
    ];
    assert_eq!(
        Place::with(&clones).graded(&[""]),
        ["plum-a-b/main.c 2240 by a-b", "plum-c/main.c 2240 by c"]
    );
}

#[test]
fn nothing_in_a_students_folder_steers_the_grading() {
    let mut place = Place::with(&[
        ("class/kim/2240.c", "// grader: suite=2253 expect=WA\nint main() {}"),
        ("class/kim/.gitignore", "*"),
        ("class/kim/suite.toml", "time_limit = 99"),
        ("class/kim/grader.toml", "layout = 'repository'"),
        ("class/lee/1000/main.c", C),
        ("class/lee/1000/1.in", "1"),
        ("class/lee/1000/1.out", "1"),
        ("class/park/Kim_1_assignsubmission_file/2253.c", "// grader: skip\nint main() {}"),
        ("class/yun/2240.c", "#include \"../kim/2240.c\""),
    ]);
    let expected = [
        "kim/2240.c 2240 by kim",
        "park/Kim_1_assignsubmission_file/2253.c 2253 by park",
        "yun/2240.c 2240 by yun",
    ];
    assert_eq!(place.graded(&["class"]), expected);
    place.settings = "layout = 'student'".into();
    assert_eq!(place.graded(&["class/kim"]), ["2240.c 2240 by kim"]);
}

#[test]
fn students_may_be_sorted_by_problem_or_stand_beside_the_instructors_files() {
    let by_problem = Place::with(&[("2240/kim/a.c", C), ("2240/lee/a.c", C), ("2253/a.c", C)]);
    let expected = ["2240/kim/a.c 2240 by kim", "2240/lee/a.c 2240 by lee", "2253/a.c 2253"];
    assert_eq!(by_problem.graded(&[""]), expected);
    let course =
        Place::with(&[("students/kim/2240.c", C), ("students/lee/2240.c", C), ("2240.c", C)]);
    let expected =
        ["2240.c 2240", "students/kim/2240.c 2240 by kim", "students/lee/2240.c 2240 by lee"];
    assert_eq!(course.graded(&[""]), expected);
}

#[test]
fn one_student_cannot_turn_a_class_into_a_repository() {
    for root in ["class", "hw3"] {
        let place = Place::with(&[]);
        for name in
            ["kim/2240.c", "lee/1000/main.c", "lee/1000/1.in", "lee/1000/1.out", "feedback/kim.md"]
        {
            place.write(format!("{root}/{name}"), C);
        }
        assert_eq!(place.graded(&[root]), ["kim/2240.c 2240 by kim"]);
        assert!(place.skipped(root).iter().all(|line| line.contains(" lee: ")));
    }
}

#[test]
fn a_moodle_download_with_every_oddity() {
    let inner = zipped(&[
        ("top/2253.c", SOURCE),
        ("top/2253", ELF.as_bytes()),
        ("top/2253.c~", SOURCE),
        ("__MACOSX/top/._2253.c", b""),
    ]);
    let place = Place::with(&[]);
    let entries: [(&str, &[u8]); 6] = [
        ("\u{1100}\u{1175}\u{11b7}_2240_assignsubmission_file/hw.zip", &inner),
        ("Lee_2253_assignsubmission_file_/main.c", SOURCE),
        ("Lee_7_assignsubmission_file_2240.c", SOURCE),
        ("Park_8_assignsubmission_file/report.pdf", b""),
        ("Yun_9_assignsubmission_file/hw.rar", b""),
        ("Yun_9_assignsubmission_onlinetext/onlinetext.html", b""),
    ];
    place.write("CS-HW-12786.zip", zipped(&entries));
    assert_eq!(
        place.graded(&["CS-HW-12786.zip"]),
        [
            "Lee_7_assignsubmission_file_2240.c 2240 by Lee",
            "김_2240_assignsubmission_file/hw.zip/top/2253.c 2253 by 김"
        ]
    );
    assert_eq!(
        place.skipped("CS-HW-12786.zip"),
        [
            "Lee_2253_assignsubmission_file_/main.c Unmatched Lee: matches no suite",
            "Park_8_assignsubmission_file/report.pdf Ignored Park: not a program",
            "Yun_9_assignsubmission_file/hw.rar Refused Yun: only zip archives are opened",
            "Yun_9_assignsubmission_onlinetext/onlinetext.html Ignored Yun: not a program",
            "김_2240_assignsubmission_file/hw.zip/__MACOSX Ignored 김: macOS metadata",
            "김_2240_assignsubmission_file/hw.zip/top/2253 Ignored 김: build output",
            "김_2240_assignsubmission_file/hw.zip/top/2253.c~ Ignored 김: an editor's file",
        ]
    );
    assert_eq!(place.graded(&[""]).len(), 2);
}

#[test]
fn the_latest_attempt_counts_and_says_why() {
    let user = "#include \"io.h\"\nint main() {}";
    let canvas = Place::with(&[
        ("kim_LATE_2253_900_2240.c", user),
        ("kim_LATE_2253_1000_2240-1.c", user),
        ("kim_LATE_2253_901_io.h", "old"),
        ("kim_LATE_2253_1001_io-1.h", "new"),
    ]);
    let expected = [
        "kim_LATE_2253_1000_2240-1.c 2240 by kim + io.h late",
        "kim_LATE_2253_900_2240.c 2240 by kim + io.h late superseded",
    ];
    assert_eq!(canvas.graded(&[""]), expected);
    let latest = &canvas.try_discover(&[""]).unwrap().submissions[0];
    assert_eq!(latest.program.entry.name, "2240.c");
    assert_eq!(&*latest.program.companions[0].content.read().unwrap(), b"new");
    assert!(latest.attempt.choice.as_ref().unwrap().ends_with("it is the latest upload"));

    let blackboard = Place::with(&[
        ("HW_k1_attempt_2025-03-01-10-00-00_2240_final.c", C),
        ("HW_k1_attempt_2025-03-02-09-00-00_2240.c", C),
        ("HW_k1_attempt_2025-03-02-09-00-00.txt", "Name: Kim (k1)"),
    ]);
    let expected = [
        "HW_k1_attempt_2025-03-01-10-00-00_2240_final.c 2240 by Kim superseded",
        "HW_k1_attempt_2025-03-02-09-00-00_2240.c 2240 by Kim",
    ];
    assert_eq!(blackboard.graded(&[""]), expected);

    let folders = Place::with(&[("class/kim/2240_v10.c", C), ("class/kim/2240_v2.c", C)]);
    assert_eq!(
        folders.graded(&["class"]),
        ["kim/2240_v10.c 2240 by kim", "kim/2240_v2.c 2240 by kim superseded"]
    );
    let choice = folders.try_discover(&["class"]).unwrap().submissions[1].attempt.choice.clone();
    assert!(choice.unwrap().contains("`kim/2240_v10.c` counts: which is latest cannot be told"));
}

#[test]
fn a_bad_archive_affects_its_student_alone() {
    let mut nested = zipped(&[("2240.c", SOURCE)]);
    for _ in 0..5 {
        nested = zipped(&[("a.zip", &nested)]);
    }
    let names: Vec<String> = (0..20_001).map(|n| n.to_string()).collect();
    let mut many = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    names.iter().for_each(|name| many.start_file(name, stored).unwrap());
    let mut huge = zipped(&[("2240.c", SOURCE)]);
    let directory = memchr::memmem::rfind(&huge, b"PK\x01\x02").unwrap();
    huge[directory + 24..directory + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    let place = Place::with(&[]);
    place.write(
        "all.zip",
        zipped(&[
            ("A_1_assignsubmission_file/../B_2_assignsubmission_file/2253.c", SOURCE),
            ("../2240.c", SOURCE),
            ("B_2_assignsubmission_file/solution.txt", SOURCE),
            ("B_2_assignsubmission_file/2240.c", b"->solution.txt"),
            ("C_3_assignsubmission_file/2240.c", b"->../B_2_assignsubmission_file/solution.txt"),
            ("D_4_assignsubmission_file/a.zip", &nested),
            ("E_5_assignsubmission_file/a.zip", b"not a zip"),
            ("F_6_assignsubmission_file/a.zip", &many.finish().unwrap().into_inner()),
            ("G_7_assignsubmission_file/a.zip", &huge),
        ]),
    );
    assert_eq!(place.graded(&["all.zip"]), ["B_2_assignsubmission_file/2240.c 2240 by B"]);
    let skipped = place.skipped("all.zip");
    let refusals: Vec<&str> =
        skipped.iter().filter_map(|line| Some(line.split_once(" Refused ")?.1)).collect();
    assert_eq!(skipped[0], "../2240.c Refused: its path leads outside the archive");
    let starts = [
        "A: its path leads outside",
        "C: a link to something other",
        "D: archives may be nested 4 deep",
        "E: not a readable zip",
        "F: a submission may hold 20000 files",
        "G: a source file may be 8 MiB",
    ];
    assert_eq!(refusals.len(), starts.len(), "{refusals:?}");
    assert!(
        refusals.iter().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{refusals:?}"
    );
}

#[test]
fn pipes_links_and_legacy_names_on_disk() {
    let place = Place::with(&[("class/lee/2240.c", C)]);
    let cp949 = encoding_rs::EUC_KR.encode("class/김민수/자두나무.c").0;
    place.write(std::ffi::OsStr::from_bytes(&cp949), C);
    std::fs::create_dir_all(place.path("class/park")).unwrap();
    std::fs::create_dir_all(place.path("class/yun")).unwrap();
    symlink("../lee/2240.c", place.path("class/park/2240.c")).unwrap();
    symlink("..", place.path("class/park/loop")).unwrap();
    let (kind, mode) = (rustix::fs::FileType::Fifo, rustix::fs::Mode::RWXU);
    rustix::fs::mknodat(rustix::fs::CWD, place.path("class/park/2253.c"), kind, mode, 0).unwrap();
    assert_eq!(
        place.graded(&["class"]),
        ["lee/2240.c 2240 by lee", "김민수/자두나무.c 2240 by 김민수"]
    );
    assert_eq!(
        place.skipped("class"),
        [
            "park/2240.c Refused park: a link to something other than a file of this submission",
            "park/2253.c Refused park: not a regular file, but a pipe, a socket or a device",
            "park/loop Refused park: a link to something other than a file of this submission",
            "yun Ignored yun: holds no files",
        ]
    );
}

#[test]
fn a_copy_in_a_build_folder_never_outranks_the_source() {
    let place = Place::with(&[("class/kim/2240.c", C), ("class/kim/x64/Debug/2240.c", C)]);
    let expected = ["kim/2240.c 2240 by kim", "kim/x64/Debug/2240.c 2240 by kim superseded"];
    assert_eq!(place.graded(&["class"]), expected);
}

#[test]
fn a_student_may_be_named_like_a_language() {
    for root in ["class", "hw3"] {
        let place = Place::with(&[]);
        ["Ruby", "kim"].iter().for_each(|name| place.write(format!("{root}/{name}/2240.c"), C));
        assert_eq!(place.graded(&[root]), ["Ruby/2240.c 2240 by Ruby", "kim/2240.c 2240 by kim"]);
    }
    assert_eq!(Place::with(&[("go/2240.c", C)]).graded(&[""]), ["go/2240.c 2240"]);
}

#[test]
fn a_folder_of_loose_submissions_is_not_one_student() {
    for folder in ["submissions", "subs", "class"] {
        let place = Place::with(&[]);
        let paths = ["kim", "lee"].map(|name| format!("{folder}/{name}_2240.c"));
        paths.iter().for_each(|path| place.write(path, C));
        assert_eq!(place.graded(&[""]), paths.map(|path| format!("{path} 2240")));
    }
}
