//! The language of `input`, and whatever a description that compiles draws and shrinks.

use std::path::Path;
use std::sync::Arc;

use crate::description::{DescriptionSource, Recipe, SourceLine, compile, draw, simpler, validate};

/// Longer numbers may force large inputs, which are only slow.
const MOST_DIGITS: usize = 2;

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let lines = text
        .split(';')
        .zip(1..)
        .map(|(text, number)| SourceLine { text: text.strip_prefix(' ').unwrap_or(text), number });
    let source = DescriptionSource { file: Path::new("suite.toml"), lines: lines.collect() };
    let Ok(description) = compile(&source, &[]).map(Arc::new) else { return };
    let _ = validate(&description, input);
    let is_small =
        text.split(|c: char| !c.is_ascii_digit()).all(|digits| digits.len() <= MOST_DIGITS);
    if is_small && let Ok(drawn) = draw(&description, &Recipe::of_size(3), 1, || false) {
        let steps = simpler(&description, &drawn, 0).expect("what is drawn is valid");
        steps.take(50).for_each(drop);
    }
}
