//! The small mistakes that `grader mutate` makes in a source, each within one line.
//!
//! They are found from tokens alone. One that makes no sense does not build, which costs only time.

mod numbers;
mod operators;
mod pieces;
mod slip;
mod statements;
#[cfg(test)]
mod tests;

use super::conventions::Vocabulary;
use pieces::SourcePieces;
pub use slip::{Slip, SlipRules, StatementEnd};

/// In the order of the source.
pub fn find(source: &str, vocabulary: &Vocabulary, rules: &SlipRules) -> Vec<Slip> {
    let pieces = SourcePieces::of(source, vocabulary, rules.has_generics);
    let mut slips = operators::exchanged(&pieces);
    slips.extend(numbers::changed_constants(&pieces));
    slips.extend(numbers::smaller_arrays(&pieces));
    slips.extend(numbers::narrower_types(&pieces, rules));
    slips.extend(statements::dropped(&pieces, rules));
    slips.retain(|slip| !source[slip.span.clone()].contains('\n'));
    slips.sort_by_key(|slip| slip.span.start);
    slips
}
