//! Go: the files of one package share every top-level name.

use std::collections::BTreeSet;

use super::{Outline, is_identifier};
use crate::language::code_tokens;

pub fn outline(source: &str) -> Outline {
    let used: BTreeSet<&str> = code_tokens(source).filter(|token| is_identifier(token)).collect();
    let needs = used.into_iter().map(String::from).collect();
    let mut outline = Outline { needs, ..Outline::default() };
    let mut in_group = false;
    for line in source.lines() {
        let tokens: Vec<&str> = code_tokens(line).take(16).collect();
        let is_top_level = !line.starts_with([' ', '\t']);
        let name = match tokens[..] {
            ["var" | "const" | "type", "("] if is_top_level => {
                in_group = true;
                None
            }
            [")"] if is_top_level => {
                in_group = false;
                None
            }
            ["func", "(", ..] if is_top_level => tokens.iter().skip_while(|&&t| t != ")").nth(1),
            ["func" | "var" | "const" | "type", ..] if is_top_level => tokens.get(1),
            _ if in_group && !line.starts_with("\t\t") => tokens.first(),
            _ => None,
        };
        let shared = name.filter(|&&name| is_identifier(name) && !matches!(name, "init" | "_"));
        outline.defines.extend(shared.map(|&name| name.into()));
    }
    outline
}
