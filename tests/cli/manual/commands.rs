use std::path::{Path, PathBuf};

use regex::Regex;

use super::{Page, ROOT, pages};
use crate::contest_systems::polygon;
use crate::support::{DOUBLE_C, GRADER, Outcome, Project, has_tool};

/// The manual's ways to start the grader.
const STARTS: [&str; 3] = ["grader ", "source/grader ", "cargo run --release -- "];
/// Lines that later ones need. Those that start another program are not run.
const PREPARATIONS: [&str; 2] = ["cd ", "mkdir "];

/// A command with one of these exits 1 unless a flag excuses them, and any other 0.
const WRONG_PROGRAMS: [&str; 5] = ["run class", "run week1", "merge ", "stress ", "wrong_answer"];

/// Writes the files that a page's examples take for granted.
type Scene = fn(&Project);

/// Every page that has commands.
const SCENES: [(&str, Scene); 11] = [
    ("README.md", |_| {}),
    ("docs/ci.md", repository),
    ("docs/class.md", course),
    ("docs/coursework.md", |_| {}),
    ("docs/install.md", |_| {}),
    ("docs/reference/packages.md", contest),
    ("docs/reference/policy.md", graded_course),
    ("docs/reference/stress.md", class_of_one),
    ("docs/reference/suite-commands.md", suite_with_a_sample),
    ("docs/setting.md", |_| {}),
    ("docs/troubleshooting.md", course),
];

/// A command line, and the lines that the manual shows after it.
struct Step {
    line: String,
    shown: Vec<String>,
}

fn steps(page: &Page) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for (language, block) in page.blocks().filter(|block| matches!(block.0, "sh" | "console")) {
        for line in block.replace("\\\n", " ").lines() {
            match line.strip_prefix("$ ").or((language == "sh").then_some(line)) {
                Some(line) => steps.push(Step { line: line.into(), shown: Vec::new() }),
                None => steps.last_mut().unwrap().shown.push(line.into()),
            }
        }
    }
    steps.retain(|step| STARTS.iter().chain(&PREPARATIONS).any(|it| step.line.starts_with(it)));
    steps
}

/// Whether it was printed, apart from spacing, measurements and what `...` stands for.
fn was_printed(shown: &str, printed: &str) -> bool {
    let measurement = Regex::new(r"[\d.]+ (ms|MiB)").unwrap();
    let plain = |line: &str| {
        Vec::from_iter(measurement.replace_all(line, "$1").split_whitespace()).join(" ")
    };
    let parts: Vec<_> = plain(shown).split("...").map(regex::escape).collect();
    let pattern = Regex::new(&format!("^{}$", parts.join(".*"))).unwrap();
    printed.lines().any(|line| pattern.is_match(&plain(line)))
}

fn follow(page: &Page, scene: Scene) {
    let project = Project::new();
    let steps = steps(page);
    copy_what_is_named(&project, &steps);
    scene(&project);
    let mut folder = project.root();
    for Step { line, shown } in steps {
        if let Some(name) = line.strip_prefix("cd ") {
            folder.push(name);
            continue;
        }
        let arguments = STARTS.iter().find_map(|start| line.strip_prefix(start));
        let script = arguments.map_or(line.clone(), |arguments| format!("\"$0\" {arguments}"));
        // Only `~` is moved, since toolchains may be found through HOME.
        let script = script.replace("~/", "home/");
        let mut command = project.command_of("bash", &["-c", &script, GRADER]);
        let Outcome { code, stdout, stderr } = Outcome::of(command.current_dir(&folder));
        let printed = stdout + &stderr;
        let has_wrong_programs = WRONG_PROGRAMS.iter().any(|words| line.contains(words));
        let is_excused = line.contains("--exit-zero") || line.contains("--baseline");
        let expected = i32::from(has_wrong_programs && !is_excused);
        assert_eq!(code, Some(expected), "{}: `{line}`:\n{printed}", page.name);
        for shown in shown.iter().filter(|shown| !shown.is_empty()) {
            assert!(was_printed(shown, &printed), "{}: no `{shown}` in\n{printed}", page.name);
        }
    }
}

/// Copies the project's own examples and suites, where a command names a path in one.
fn copy_what_is_named(project: &Project, steps: &[Step]) {
    let words = steps.iter().flat_map(|step| step.line.split_whitespace());
    for word in words.filter(|word| word.starts_with("examples/") || word.starts_with("suites/")) {
        let top: PathBuf = Path::new(word).components().take(2).collect();
        if Path::new(ROOT).join(&top).exists() {
            copy(project, &top, &top);
        }
    }
}

fn copy(project: &Project, from: impl AsRef<Path>, to: impl AsRef<Path>) {
    let from = Path::new(ROOT).join(from);
    let entries = walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let name = to.as_ref().join(file.path().strip_prefix(&from).unwrap());
        project.write(name, std::fs::read(file.path()).unwrap());
    }
}

fn course(project: &Project) {
    copy(project, "examples/first", "");
    copy(project, "examples/first", "source");
    copy(project, "examples/first/class", "week1");
    let ana = project.read("class/ana/celsius.py");
    for name in ["solution.py", "class/ana/celsius.py~", "submission/celsius.py"] {
        project.write(name, &ana);
    }
    project.write("class/cy/celsius.docx", "PK\0").write("worksheet.csv", "name\nAna\nBo\n");
    project.write("results/stdout", "");
}

fn graded_course(project: &Project) {
    course(project);
    project.grader(&["run", "week1", "--json", "week1.json"]).exits(1);
}

fn repository(project: &Project) {
    project.write("sum.c", DOUBLE_C).write("sum.in", "2\n").write("sum.out", "4\n");
    project.write(".gitignore", "/examples\n");
    let commit = "git init -qb main && git add . && git -c user.name=a -c user.email=a commit -qma";
    Outcome::of(&mut project.command_of("sh", &["-c", commit])).exits(0);
}

fn contest(project: &Project) {
    polygon(project, "", "");
    project.write("paths.c", DOUBLE_C).write("contest/README", "");
    std::fs::rename(project.path("p"), project.path("contest/paths")).unwrap();
}

fn class_of_one(project: &Project) {
    project.write("class/ana/2240.c", DOUBLE_C);
}

fn suite_with_a_sample(project: &Project) {
    project.write("sum.c", DOUBLE_C).write("suites/week1/data/sample/1.in", "2\n");
    project.write("suites/week1/data/sample/1.ans", "4\n");
}

#[test]
fn every_page_can_be_followed() {
    if !["git", "g++", "javac", "python3"].into_iter().all(has_tool) {
        return;
    }
    let with_commands: Vec<_> =
        pages().into_iter().filter(|page| !steps(page).is_empty()).collect();
    let names: Vec<_> = with_commands.iter().map(|page| page.name.as_str()).collect();
    assert_eq!(names, SCENES.map(|scene| scene.0));
    for (page, (_, scene)) in with_commands.iter().zip(SCENES) {
        follow(page, scene);
    }
}

#[test]
fn only_spacing_measurements_and_dots_may_differ() {
    let printed = "first\nWA   50/100  7 ms  12.5 MiB  class/bo.py\n";
    assert!(was_printed("WA 50/100 20 ms 9.0 MiB class/bo.py", printed));
    assert!(was_printed("WA ... class/bo.py", printed));
    assert!(!was_printed("WA 60/100 20 ms 9.0 MiB class/bo.py", printed));
    assert!(!was_printed("WA 50/100", printed));
}

#[test]
fn the_static_build_is_the_one_that_ci_checks() {
    let arguments = "--locked --bin grader -- -C target-feature=+crt-static\n";
    for name in ["docs/install.md", ".ci/check-install"] {
        assert!(Page::read(name).text.contains(arguments), "{name}");
    }
}

#[test]
fn the_readme_shows_the_whole_of_its_suite() {
    let readme = Page::read("README.md");
    let (_, shown) = readme.blocks().find(|block| block.0 == "toml").unwrap();
    assert_eq!(shown, Page::read("examples/first/suites/celsius/suite.toml").text.trim_end());
}
