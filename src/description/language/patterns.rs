//! Reads the patterns of words, such as `[A-Z][a-z]{0,9}`.

use super::cursor::LineCursor;
use super::formula::{Formula, WrittenFormula, arithmetic};
use super::statement::{WrittenRange, WrittenValue};
use crate::model::{Result, WordPattern};

/// How many characters may stand before and after the part whose length varies.
const MOST_FIXED: usize = 100;

pub fn pattern(cursor: &mut LineCursor) -> Result<WrittenValue> {
    let mut pieces = Vec::new();
    while pieces.is_empty() || (cursor.is_joined() && cursor.rest().starts_with('[')) {
        let characters = class(cursor)?;
        pieces.push((characters, length(cursor)?));
    }
    let fixed_length = |length: &WrittenRange| match (&length.low.formula, &length.high) {
        (&Formula::Number(count, 0), None) if count <= MOST_FIXED as i128 => Some(count as usize),
        _ => None,
    };
    let varying = pieces.iter().position(|(_, length)| fixed_length(length).is_none());
    let varying = varying.unwrap_or(pieces.len() - 1);
    let spelled_out = |pieces: &[(Vec<u8>, WrittenRange)]| {
        let each =
            pieces.iter().map(|(class, length)| Some(vec![class.clone(); fixed_length(length)?]));
        let all = each.collect::<Option<Vec<_>>>().map(|each| each.concat());
        all.filter(|all| all.len() <= MOST_FIXED).ok_or_else(|| {
            cursor.error(format!(
                "one part of a word may vary in length, with up to {MOST_FIXED} characters on each side"
            ))
        })
    };
    let (start, end) = (spelled_out(&pieces[..varying])?, spelled_out(&pieces[varying + 1..])?);
    let (middle, length) = pieces.swap_remove(varying);
    Ok(WrittenValue::Text(WordPattern { start, middle, end }, length))
}

/// The characters between brackets, in the order that they are written.
pub fn class(cursor: &mut LineCursor) -> Result<Vec<u8>> {
    let [b'[', rest @ ..] = cursor.rest().as_bytes() else {
        return Err(cursor.expected("characters between brackets, such as [.#]"));
    };
    let (mut rest, mut characters) = (rest, Vec::new());
    loop {
        let (range, after) = match rest {
            [b']', ..] if !characters.is_empty() => break,
            [b'\\', escaped, after @ ..] => (*escaped..=*escaped, after),
            [first, b'-', last, after @ ..] if *last != b']' => (*first..=*last, after),
            [single, after @ ..] => (*single..=*single, after),
            [] => return Err(cursor.error("the closing ] is missing")),
        };
        if range.is_empty() || range.clone().any(|c| !(b' '..=b'~').contains(&c)) {
            let error = cursor.error("brackets hold printable ASCII characters and rising ranges");
            return Err(error.with_remedy("put a `-` that stands for itself last"));
        }
        for character in range {
            if !characters.contains(&character) {
                characters.push(character);
            }
        }
        rest = after;
    }
    cursor.skip(cursor.rest().len() - rest.len() + 1);
    Ok(characters)
}

fn length(cursor: &mut LineCursor) -> Result<WrittenRange> {
    if !cursor.take("{") {
        if cursor.rest().starts_with(['+', '*']) {
            return Err(cursor.error("a word needs a bound on its length, as in [a-z]{1,100}"));
        }
        let one =
            WrittenFormula { formula: Formula::Number(1, 0), text: "1".into(), line: cursor.line };
        return Ok(WrittenRange { low: one, high: None });
    }
    let low = arithmetic(cursor)?;
    let high = cursor.take_one(&[(", ..", ())]).map(|()| arithmetic(cursor)).transpose()?;
    cursor.require("}").map(|()| WrittenRange { low, high })
}
