//! Fills in the placeholders of a language's commands.

use std::path::Path;

/// The value of `{binary}`.
pub const BINARY: &str = "program.out";

/// Replaces each `{name}` that `values` has, and never looks inside what it put in.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece
            .split_once('}')
            .and_then(|(name, rest)| Some((values.iter().find(|v| v.0 == name)?.1, rest)));
        let (first, second) = known.unwrap_or(("{", piece));
        filled.extend([first, second]);
    }
    filled
}

/// The command with a bare name at its start taken as one of the system's.
pub fn resolved(mut argv: Vec<String>) -> Vec<String> {
    if let Some(name) = argv.first_mut().filter(|name| !name.contains('/')) {
        let folder = if Path::new("/usr/bin").join(&*name).exists() { "/usr/bin" } else { "/bin" };
        *name = format!("{folder}/{name}");
    }
    argv
}

/// A file's name in a form that no tool takes for an option or a file of options.
pub fn as_argument(name: &str) -> String {
    if name.starts_with(char::is_alphanumeric) { name.into() } else { format!("./{name}") }
}

#[cfg(test)]
mod tests {
    use super::fill;

    #[test]
    fn a_value_is_never_taken_for_a_placeholder() {
        let values = [("entry", "{dir}.py"), ("dir", "/p")];
        assert_eq!(fill("{dir}/{entry} { {other}", &values), "/p/{dir}.py { {other}");
    }
}
