//! File names that are not UTF-8: a zip does not say which code page they are in.

use encoding_rs::Encoding;

use crate::text;

/// The upper half of CP850, which has all the accented letters of CP437 in the same places.
const CP850: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
    └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";

/// The code page of a set of names.
#[derive(Clone, Copy)]
pub enum NameEncoding {
    /// CP437 or CP850, which Windows uses for zips in Western languages.
    WesternDos,
    Other(&'static Encoding),
}

impl NameEncoding {
    /// Guesses from the names that are not UTF-8, one on each line.
    pub fn detect(sample: &[u8]) -> Self {
        if reads_as_western(&Self::WesternDos.decode(sample)) {
            Self::WesternDos
        } else {
            Self::Other(text::detect_encoding(sample).0)
        }
    }

    pub fn decode(self, name: &[u8]) -> String {
        if let Ok(name) = std::str::from_utf8(name) {
            return name.into();
        }
        let western = |&byte: &u8| match byte.checked_sub(128) {
            Some(index) => CP850.chars().nth(index.into()).unwrap_or(char::REPLACEMENT_CHARACTER),
            None => byte.into(),
        };
        match self {
            Self::WesternDos => name.iter().map(western).collect(),
            Self::Other(encoding) => encoding.decode_without_bom_handling(name).0.into_owned(),
        }
    }
}

/// Whether what is not ASCII is mostly accented letters, here and there in ordinary words.
/// Other code pages come out as box drawing, runs of accents or capitals in mid-word.
fn reads_as_western(text: &str) -> bool {
    let (mut plain, mut plausible) = (0, 0);
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_ascii()) {
        let letters: Vec<char> = word.chars().collect();
        for (at, &letter) in letters.iter().enumerate() {
            let before = at.checked_sub(1).map(|at| letters[at]);
            let fits = match letter {
                // These two are `á` and `ä` in Windows-1252.
                'ß' => before.is_some_and(|before| "aeiouäöüAEIOU".contains(before)),
                'õ' => letters.get(at + 1) == Some(&'e'),
                _ => letter.is_lowercase() || before.is_none_or(char::is_uppercase),
            };
            if letter.is_ascii() {
                plain += 1;
            } else if fits {
                plausible += 1;
            }
        }
    }
    let foreign = text.chars().filter(|c| !c.is_ascii()).count();
    plain > foreign && plausible * 4 >= foreign * 3
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, IBM866, SHIFT_JIS, WINDOWS_1252};

    use super::*;

    fn read(name: &[u8]) -> String {
        NameEncoding::detect(name).decode(name)
    }

    #[test]
    fn western_dos_names_are_read() {
        assert_eq!(CP850.chars().count(), 128);
        assert_eq!(read(b"Jos\x82 M\x81ller/sum.py"), "José Müller/sum.py");
        assert_eq!(read(b"Jo\xC6o Concei\x87\xC6o"), "João Conceição");
        assert_eq!(read(b"\xB5lvaro S\x9Bren Strau\xE1"), "Álvaro Søren Strauß");
    }

    #[test]
    fn other_code_pages_are_not_taken_for_them() {
        for (encoding, name) in [
            (EUC_KR, "김민수/report과제.c"),
            (SHIFT_JIS, "田中さんのテスト/main.c"),
            (IBM866, "Иван Петров/решение задачи.c"),
            (WINDOWS_1252, "José González Müller/sum.py"),
        ] {
            assert_eq!(read(&encoding.encode(name).0), name);
        }
    }
}
