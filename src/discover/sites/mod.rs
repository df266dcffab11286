//! Course sites' downloads: who handed in each file, and what they called it.

mod autolab;
mod blackboard;
mod brightspace;
mod canvas;
mod download;
pub mod gradescope;
mod moodle;
mod recognise;
mod stamp;
mod upload;

pub use download::Download;
pub use recognise::{is_download, upload_folder, without_site_numbers};
pub use upload::{shared_prefix, student};
