//! Text as people save it, and text that is safe to show.

mod dates;
mod decode;
pub mod path;
mod placeholders;
mod printable;
pub mod shell;
mod spelling;
mod wording;

pub use dates::{BareDate, read_time};
pub use decode::*;
pub use placeholders::fill;
pub use printable::*;
pub use spelling::*;
pub use wording::*;

/// Its words on one line, with one space between them.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether it is digits and nothing else.
pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
