//! The instructor's page, in headless Chromium.

use serde_json::{Value, json};

use crate::support::{Outcome, Project, has_tool};

const MARKUP: &str = "</script><img src=x>";

/// What `data/use_page.js` saw.
fn use_page(project: &Project, page: &str) -> Value {
    let driver = include_str!("data/use_page.js");
    project.write("driven.html", format!("{}<script>{driver}</script>", project.read(page)));
    let profile = format!("--user-data-dir={}", project.path("profile").display());
    let address = format!("file://{}", project.path("driven.html").display());
    let offline =
        ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
    let mut chromium = project.command_of("chromium", &offline);
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--dump-dom",
        &profile,
        &address,
    ]);
    // Chromium refuses to start as root otherwise.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let outcome = Outcome::of(&mut chromium).exits(0);
    let seen = outcome.stdout.split("SEEN").nth(1).filter(|seen| seen.starts_with('%'));
    let mut pieces =
        seen.unwrap_or_else(|| panic!("the page failed: {}", outcome.stderr)).split('%');
    let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        bytes.extend(piece[2..].bytes());
    }
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
fn the_page_sorts_searches_groups_and_keeps_markup_as_text() {
    if !has_tool("chromium") {
        return;
    }
    let project = Project::new();
    let wrong = format!("#!/bin/sh\necho '{MARKUP}'");
    project
        .doubling_suite("double", 2)
        .write("grader.toml", "[assignment]\nname = '<svg>'\nweights = { double = 10 }")
        .write("class/김민수/double.sh", "#!/bin/sh\nread n; echo $((2 * n))")
        .write("class/Edward/double.sh", "#!/bin/sh\nread n; echo 2; [ $n = 1 ]")
        .write("class/<img src=x>/double.sh", &wrong)
        .write("class/Bo/double.sh", &wrong)
        .write("class/Bo/<svg>.pdf", "");
    project.write("class/Bo/<b>.zip", "not a zip");
    project.grader(&["run", "class", "--html", "page.html"]).exits(1);
    let expected = json!({
        "heading": ["<svg>"],
        "attention": ["Bo:"],
        "bars": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
        "hardest": ["double 23 of 4", "double 12 of 4"],
        "bestFirst": ["김민수", "Edward", "<img src=x>", "Bo"],
        "byName": ["김민수"],
        "byVerdict": ["<img src=x>", "Bo"],
        "diff": ["2", MARKUP.replace(' ', "·"), "4", MARKUP.replace(' ', "·")],
        "source": [wrong],
        "limits": ["Time (limit 2 s)", "Memory (limit 256 MiB)"],
        "sameOutput": ["<img src=x>", "Bo"],
        "notGraded": ["class/Bo/<b>.zip", "class/Bo/<svg>.pdf"],
        "injected": 0,
    });
    assert_eq!(use_page(&project, "page.html"), expected);
}
