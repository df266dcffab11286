//! Suites store what is drawn, so these digests hold in every release. Never update one.

use super::support::{DESCRIPTIONS, described};
use crate::description::{Recipe, draw, edge_recipes};

const DIGESTS: [&str; DESCRIPTIONS.len()] = [""; 26];

#[test]
fn the_bytes_that_a_seed_gives_never_change() {
    let digests = DESCRIPTIONS.map(|text| {
        let (description, mut hasher) = (described(text), blake3::Hasher::new());
        let random = (0..12).map(|seed| (String::new(), Recipe::any_size(), seed));
        let edges = edge_recipes(&description).into_iter().map(|(name, recipe)| (name, recipe, 1));
        for (name, recipe, seed) in random.chain(edges) {
            hasher.update(name.as_bytes()).update(&draw(&description, &recipe, seed).unwrap());
        }
        hasher.finalize().to_hex()[..8].to_owned()
    });
    assert_eq!(digests, DIGESTS);
}
