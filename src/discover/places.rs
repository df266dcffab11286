//! Paths inside one submission or repository, with `/` between their parts.

/// A place's folder and its own name.
pub fn split(place: &str) -> (&str, &str) {
    place.rsplit_once('/').unwrap_or(("", place))
}

pub fn folder_of(place: &str) -> &str {
    split(place).0
}

/// Where a relative `path` leads from `folder`. Above the top, it starts with `..`.
pub fn resolve(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains('\0') {
        return None;
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// How many folders two places have in common at their start.
pub fn shared_depth(a: &str, b: &str) -> usize {
    let pairs = folder_of(a).split('/').zip(folder_of(b).split('/'));
    pairs.take_while(|(a, b)| a == b && !a.is_empty()).count()
}
