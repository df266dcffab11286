//! The forms in which names and ids are compared.

use unicode_normalization::UnicodeNormalization;

use super::sheet::key;

const MAX_NAME_WORDS: usize = 8;

/// `text` in lower case and without accents, as it is typed on a keyboard that lacks them.
pub fn unaccented(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.nfkd().flat_map(char::to_lowercase) {
        match c {
            // Only these marks: in other scripts a mark is a vowel, or makes another letter.
            '\u{300}'..='\u{36f}' => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'þ' => plain.push_str("th"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ħ' => plain.push('h'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            _ => plain.push(c),
        }
    }
    plain
}

/// The words of a name, each in `key` form.
pub fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(key);
    words.filter(|word| !word.is_empty()).collect()
}

/// The words of a name, without accents.
pub fn plain_words(name: &str) -> Vec<String> {
    words(&unaccented(name))
}

/// A name's words joined, with each in turn coming first, since the family name may be at either end.
pub fn rotations(mut words: Vec<String>) -> impl Iterator<Item = String> {
    (0..words.len().min(MAX_NAME_WORDS)).map(move |_| {
        let joined = words.concat();
        words.rotate_left(1);
        joined
    })
}

/// An id as it is compared. Spreadsheets drop leading zeros, and data frames add `.0`.
///
/// Any punctuation is as good as another, but between letters it counts: `a.li` is not `ali`.
pub fn id_key(id: &str) -> String {
    let mut joined = String::new();
    for word in words(id.trim().trim_end_matches(".0")) {
        if joined.ends_with(char::is_alphabetic) && word.starts_with(char::is_alphabetic) {
            joined.push('.');
        }
        joined.push_str(&word);
    }
    joined.trim_start_matches('0').to_owned()
}

/// An address up to its `@`, or all of any other id.
pub fn user_part(id: &str) -> &str {
    id.split('@').next().unwrap_or(id)
}

/// Whether two names are the same, or one only adds words to the other, as a middle name does.
pub fn are_compatible(a: &str, b: &str) -> bool {
    let (a, b) = (plain_words(a), plain_words(b));
    let holds = |long: &[String], short: &[String]| {
        !short.is_empty() && short.iter().all(|word| long.contains(word))
    };
    let joined = a.concat();
    holds(&a, &b) || holds(&b, &a) || rotations(b).any(|name| name == joined)
}
