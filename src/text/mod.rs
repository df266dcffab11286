//! Text as people save it, and text that is safe to show.

mod decode;
pub mod path;
mod printable;
mod spelling;
mod wording;

pub use decode::*;
pub use printable::*;
pub use spelling::*;
pub use wording::*;
