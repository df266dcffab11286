//! Signs that a program failed because it was written for another toolchain than the one that ran it.

use super::definition::Language;
use super::registry::Languages;

/// What a failed program needs and did not get. It never quotes `errors`, which may spell a case.
pub fn toolchain_mismatch<'a>(
    language: &Language,
    source: &str,
    did_compile: bool,
    mut errors: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let conventions = language.conventions;
    if let Some(dialect) = conventions.other_dialect(source) {
        Some(format!("is written in {dialect}"))
    } else if errors.any(|text| conventions.tells_of_missing_library(text)) {
        Some("imports a library that is not installed".into())
    } else if did_compile || conventions.is_plainly_program(source) {
        None
    } else {
        let known = Languages::builtin();
        let other = known.for_source(source).filter(|other| {
            other.extensions != language.extensions && !conventions.builds_source_of(&other.id)
        });
        other.map(|other| format!("looks like {} source", other.id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mismatch_is_told_from_an_ordinary_mistake() {
        let (c, cpp) =
            ("#include <stdio.h>\nint main() { x }", "#include <iostream>\nint main() {}");
        let table = [
            ("python", "# Uses python2\nprint(input())", true, "", "is written in Python 2"),
            ("python", "print 1", false, "", "is written in Python 2"),
            ("python", "print(raw_input())", true, "", "is written in Python 2"),
            ("python", "# Uses python3\nprint(1", false, "", ""),
            ("python", "import a", true, "ModuleNotFoundError: No module", "imports a library"),
            ("python", "import a", true, "ValueError", ""),
            ("javascript", "require('a')", true, "Error: Cannot find module", "imports a library"),
            ("c", cpp, false, "", "looks like cpp source"),
            ("java", "print(input())", false, "", "looks like python source"),
            ("c", c, false, "", ""),
            ("cpp", c, false, "", ""),
        ];
        for (id, source, did_compile, errors, expected) in table {
            let languages = Languages::builtin();
            let language = languages.get(id).unwrap();
            let found = toolchain_mismatch(language, source, did_compile, [errors].into_iter());
            let found = found.unwrap_or_default();
            assert!(
                found.starts_with(expected) && found.is_empty() == expected.is_empty(),
                "{source}: {found}"
            );
        }
    }
}
