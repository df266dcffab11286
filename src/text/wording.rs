//! Counts, points and file names as messages and reports word them.

/// The first few of some names, each in backticks and on one line, with commas between them.
pub fn listed(names: &[String]) -> String {
    const MOST_NAMED: usize = 5;
    let quoted =
        names.iter().take(MOST_NAMED).map(|name| format!("`{}`", super::printable_line(name)));
    let list = quoted.collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// A count with its noun: "1 case", "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rounds to the two decimals that a grade has.
pub fn rounded(value: f64) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    (value * 100.0).round() / 100.0 + 0.0
}

pub fn points(value: f64) -> String {
    rounded(value).to_string()
}

/// The last part of a path in a report.
pub fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}
