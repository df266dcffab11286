use std::path::Path;

use regex::Regex;

use super::{Page, ROOT, pages};

/// The anchors of its headings, as GitHub makes them.
fn anchors(page: &Page) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
        let title: String = heading.trim_start_matches('#').trim().chars().filter(kept).collect();
        title.to_lowercase().replace(' ', "-")
    };
    page.prose().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn broken_links(page: &Page) -> Vec<String> {
    let leads_somewhere = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let own = Path::new(&page.name);
        let target = if file.is_empty() { own.into() } else { own.with_file_name(file) };
        Path::new(ROOT).join(&target).exists()
            && (anchor.is_empty()
                || anchors(&Page::read(target.to_str().unwrap())).contains(&anchor.into()))
    };
    let prose = Regex::new("`[^`\n]*`").unwrap().replace_all(&page.prose(), "").into_owned();
    let link = Regex::new(r"\]\(([^):]+)\)").unwrap();
    let links = link.captures_iter(&prose).map(|found| found[1].to_owned());
    links.filter(|link| !leads_somewhere(link)).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let found = pages().into_iter().map(|page| (broken_links(&page), page.name));
    let broken: Vec<_> = found.filter(|(links, _)| !links.is_empty()).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_missing_page_or_heading_is_found() {
    let text = "[a](ci.md#check-everything), [b](ci.md#nothing), [c](none.md), [d](https://x)";
    let page = Page { name: "docs/class.md".into(), text: text.into() };
    assert_eq!(broken_links(&page), ["ci.md#nothing", "none.md"]);
}
