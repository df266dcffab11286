//! Turns case results into a verdict and a score, and knows which cases need not run.

mod awards;
mod needed;
#[cfg(test)]
mod tests;
mod total;
mod tree;

pub use awards::checked_award;
pub use needed::is_needed;
pub use total::{FULL_SCORE, POINTS_RANGE, Total, group_names, maximum, total, without_pointless};
pub use tree::combine;
