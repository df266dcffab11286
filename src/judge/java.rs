//! What Java needs to know about a source file: its proper name, and the class to start.

use crate::language::code_tokens;

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    /// The compiler insists that the file has this type's name.
    pub public_type: Option<String>,
    /// Binary names of the classes with a `main`, the likeliest first.
    pub main_classes: Vec<String>,
    /// A `main` outside any class, which since Java 25 makes the file a class of its own name.
    pub has_bare_main: bool,
}

pub fn outline(source: &str) -> Outline {
    let tokens: Vec<&str> = code_tokens(source).collect();
    let mut outline = Outline::default();
    let mut package = String::new();
    // For each open brace, the type that it began, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    let mut mains = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        let ahead = &tokens[index + 1..];
        let behind = index.checked_sub(1).map_or("", |before| tokens[before]);
        let is_record = token == "record" && matches!(ahead.get(1), Some(&("(" | "<")));
        match token {
            "package" if scopes.is_empty() => {
                package =
                    ahead.iter().copied().take_while(|&part| part != ";").chain(["."]).collect();
            }
            "public" if scopes.is_empty() => is_public = true,
            _ if behind != "."
                && (is_record || matches!(token, "class" | "interface" | "enum")) =>
            {
                declared = ahead.first().copied();
                if std::mem::take(&mut is_public) && outline.public_type.is_none() {
                    outline.public_type = declared.map(String::from);
                }
            }
            "{" => scopes.push(declared.take()),
            "}" => drop(scopes.pop()),
            "main" if behind == "void" && ahead.first() == Some(&"(") => {
                let takes_strings =
                    ahead.iter().take_while(|&&part| part != ")").any(|&part| part == "String");
                if let Some(path) = scopes.iter().copied().collect::<Option<Vec<_>>>() {
                    mains.push((takes_strings, path.join("$")));
                }
            }
            _ => {}
        }
    }
    outline.has_bare_main = mains.iter().any(|(_, name)| name.is_empty());
    mains.retain(|(_, name)| !name.is_empty());
    mains.sort_by_key(|(takes_strings, name)| {
        (
            !takes_strings,
            Some(name) != outline.public_type.as_ref(),
            name != "Main",
            name.contains('$'),
        )
    });
    outline.main_classes = mains.into_iter().map(|(_, name)| format!("{package}{name}")).collect();
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_and_real_class_are_found_past_decoys() {
        let found = outline(
            "/* public class Decoy */ package a.b; import java.util.*;\n\
             class Helper { Object o = Helper.class; void main(int x) {} }\n\
             @SuppressWarnings({\"class X\"}) public final class 자두 {\n\
               static class Node { } public static void main(String... args) { } }",
        );
        assert_eq!(found.public_type.as_deref(), Some("자두"));
        assert_eq!(found.main_classes, ["a.b.자두", "a.b.Helper"]);
    }

    #[test]
    fn a_nested_class_has_its_binary_name() {
        let found =
            outline("class A { public static class B { public static void main(String[] a) {} } }");
        assert_eq!(
            found,
            Outline { public_type: None, main_classes: vec!["A$B".into()], has_bare_main: false }
        );
        assert!(outline("void main() { class Local {} }").has_bare_main);
    }
}
