//! Paths inside a submission or a suite: text with `/` between its parts.

/// A path's folder and its own name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn folder_of(path: &str) -> &str {
    split(path).0
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || folder.ends_with('/') {
        [folder, name].concat()
    } else {
        [folder, "/", name].concat()
    }
}

/// Whether `path` is `folder` or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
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

/// How many parts two folders have in common at their start.
pub fn shared_folders(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b && !a.is_empty()).count()
}

/// The way from `folder` to `path`.
pub fn relative(folder: &str, path: &str) -> String {
    let shared = shared_folders(folder, folder_of(path));
    let up = folder.split('/').filter(|part| !part.is_empty()).skip(shared).map(|_| "..");
    up.chain(path.split('/').skip(shared)).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_relative_way_resolves_to_the_path() {
        for folder in ["", "a", "a/b", "c"] {
            for path in ["x", "a/x", "a/b/c/x", "ab/x"] {
                assert_eq!(resolve(folder, &relative(folder, path)).unwrap(), path);
            }
        }
    }
}
