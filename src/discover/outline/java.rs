//! Java: packages, imports, and the types that a file declares and uses.

use std::collections::BTreeSet;

use super::{Anchor, Import, Outline, is_identifier};
use crate::discover::file_kinds::is_among;
use crate::language::code_tokens;

/// Whether the name is that of a type in Java's library that solutions often use.
pub fn is_standard_type(name: &str) -> bool {
    const TYPES: &str = "String System Math Integer Long Double Float Short Byte Character Boolean \
        Object Number Void Thread Runnable Override SuppressWarnings Comparable Iterable Throwable \
        StringBuilder StringBuffer Scanner StringTokenizer Arrays Collections Collection Comparator \
        Iterator List ArrayList LinkedList Vector Stack Queue Deque ArrayDeque PriorityQueue Map \
        HashMap TreeMap LinkedHashMap Set HashSet TreeSet LinkedHashSet BitSet Random Objects \
        Optional Locale Date Calendar BufferedReader BufferedWriter InputStreamReader PrintWriter \
        OutputStreamWriter InputStream OutputStream PrintStream BufferedInputStream StreamTokenizer \
        BufferedOutputStream DataInputStream FileInputStream FileReader File Reader Writer \
        StringReader BigInteger BigDecimal Point Stream IntStream Collectors Function Pattern \
        Matcher Exception IOException RuntimeException NumberFormatException";
    is_among(name, TYPES)
}

pub fn outline(source: &str) -> Outline {
    let tokens: Vec<&str> = code_tokens(source).collect();
    let mut outline = Outline::default();
    let (mut used, mut settled) = (BTreeSet::new(), BTreeSet::new());
    let mut wildcards = Vec::new();
    let (mut depth, mut at) = (0, 0);
    while let Some(&token) = tokens.get(at) {
        let follows_dot = at > 0 && tokens[at - 1] == ".";
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            "class" | "interface" | "enum" | "record" if !follows_dot => {
                let name = tokens.get(at + 1).copied().filter(|name| is_identifier(name));
                settled.extend(name);
                outline.defines.extend(name.filter(|_| depth == 0).map(String::from));
            }
            _ if is_identifier(token) && !follows_dot => {
                let chain = dotted_name(&tokens[at..]);
                let before = at.checked_sub(1).map(|at| tokens[at]);
                let is_standard = matches!(token, "java" | "javax");
                match (before, chain.iter().position(|part| is_type_name(part))) {
                    (Some("package"), _) => outline.package = chain.join("/"),
                    (_, Some(0)) => drop(used.insert(token)),
                    (_, Some(end)) if is_standard => drop(settled.insert(chain[end])),
                    // Outside an import, `a.B` is as likely a field, but then there is no such file.
                    (_, Some(end)) => {
                        let path = format!("{}.java", chain[..=end].join("/"));
                        outline.imports.push(Import::of(Anchor::Root, path));
                    }
                    (Some("import"), None) if !is_standard => wildcards.push(chain.join("/")),
                    (_, None) => {}
                }
            }
            _ => {}
        }
        at += 1;
    }
    for &name in used.difference(&settled) {
        let in_wildcards = wildcards.iter().take(32).map(|folder| format!("{folder}/{name}.java"));
        let candidates: Vec<String> = in_wildcards.collect();
        if !candidates.is_empty() {
            outline.imports.push(Import { anchor: Anchor::Root, candidates });
        }
        let is_constant = !name.contains(char::is_lowercase);
        let doubtful = is_constant || is_standard_type(name);
        if doubtful { &mut outline.may_need } else { &mut outline.needs }.push(name.into());
    }
    outline
}

fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// The parts of the `a.b.C` that `tokens` start with.
fn dotted_name<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let rest =
        tokens[1..].chunks_exact(2).take_while(|pair| pair[0] == "." && is_identifier(pair[1]));
    std::iter::once(tokens[0]).chain(rest.map(|pair| pair[1])).collect()
}
