//! C and C++: includes, and the names that the linker will look for.

use std::collections::HashSet;

use super::{Anchor, Import, Outline, is_identifier, quoted};
use crate::language::code_tokens;

pub fn outline(source: &str, allows_undeclared_calls: bool) -> Outline {
    let mut outline = Outline::default();
    let mut code = String::with_capacity(source.len());
    let mut continued = false;
    for line in source.lines() {
        let directive = line.trim_start().strip_prefix('#');
        if directive.is_none() && !continued {
            code.push_str(line);
            code.push('\n');
            continue;
        }
        outline.imports.extend(directive.and_then(include));
        continued = line.trim_end().ends_with('\\');
    }
    let tokens: Vec<&str> = code_tokens(&code).collect();
    if allows_undeclared_calls {
        let calls = tokens.windows(2).filter(|pair| pair[1] == "(" && is_identifier(pair[0]));
        outline.may_need = calls.map(|pair| pair[0].into()).collect();
    }
    let private = read_declarations(&tokens, &mut outline);
    outline.needs.retain(|name| !private.contains(&name.as_str()));
    outline.may_need.retain(|name| !private.contains(&name.as_str()));
    outline
}

fn include(directive: &str) -> Option<Import> {
    let target = directive.trim_start().strip_prefix("include")?.trim_start();
    if let Some(path) = quoted(target) {
        return Some(Import::of(Anchor::IncludePath, path));
    }
    let (path, _) = target.strip_prefix('<')?.split_once('>')?;
    path.contains('.').then(|| Import::of(Anchor::SystemPath, path))
}

/// Reads what stands outside function bodies. Returns the names defined for this file alone.
fn read_declarations<'a>(tokens: &[&'a str], outline: &mut Outline) -> HashSet<&'a str> {
    let mut private = HashSet::new();
    // For each open brace, whether it is a type's rather than a namespace's.
    let mut scopes: Vec<bool> = Vec::new();
    let mut statement = Statement::default();
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let before = at.checked_sub(1).map(|at| tokens[at]).filter(|name| is_identifier(name));
        let in_type = scopes.last() == Some(&true);
        match token {
            "(" => {
                // `vector<int> v(100);` makes an object; a function's brackets begin with a type.
                let declares = tokens.get(at + 1).is_some_and(|&t| t == ")" || is_identifier(t));
                if declares && !statement.in_initialiser {
                    statement.functions.extend(before);
                }
                at = closing(tokens, at, "(", ")");
            }
            "=" | "[" | "," | ";" => {
                if !statement.in_initialiser && !in_type && statement.functions.is_empty() {
                    statement.variables.extend(before);
                }
                match token {
                    "[" => at = closing(tokens, at, "[", "]"),
                    ";" => std::mem::take(&mut statement).end(outline),
                    _ => statement.in_initialiser = token == "=",
                }
            }
            "{" if statement.functions.is_empty() && statement.opens_scope() => {
                scopes.push(std::mem::take(&mut statement).names_type);
            }
            "{" => {
                at = closing(tokens, at, "{", "}");
                if let Some(&name) = statement.functions.first() {
                    if in_type || statement.is_private {
                        private.insert(name);
                    } else {
                        outline.defines.push(name.into());
                    }
                    statement = Statement::default();
                }
            }
            "}" => {
                statement =
                    Statement { is_private: scopes.pop() == Some(true), ..Statement::default() }
            }
            "static" | "inline" | "typedef" | "using" | "template" | "constexpr" => {
                statement.is_private = true;
            }
            "extern" => statement.is_extern = true,
            "namespace" => statement.names_namespace = true,
            "struct" | "class" | "union" => statement.names_type = true,
            _ => {}
        }
        at += 1;
    }
    private
}

#[derive(Default)]
struct Statement<'a> {
    functions: Vec<&'a str>,
    variables: Vec<&'a str>,
    in_initialiser: bool,
    is_private: bool,
    is_extern: bool,
    names_namespace: bool,
    names_type: bool,
}

impl Statement<'_> {
    fn opens_scope(&self) -> bool {
        !self.in_initialiser && (self.names_namespace || self.names_type || self.is_extern)
    }

    fn end(self, outline: &mut Outline) {
        if self.is_private {
            return;
        }
        outline.needs.extend(self.functions.into_iter().map(String::from));
        let names = if self.is_extern { &mut outline.needs } else { &mut outline.defines };
        names.extend(self.variables.into_iter().map(String::from));
    }
}

/// The position of the bracket that closes the one at `start`.
fn closing(tokens: &[&str], start: usize, open: &str, close: &str) -> usize {
    let mut depth = 0;
    let found = tokens[start..].iter().position(|&token| {
        depth += i32::from(token == open) - i32::from(token == close);
        depth == 0
    });
    found.map_or(tokens.len(), |offset| start + offset)
}
