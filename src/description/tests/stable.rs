//! Suites store what is drawn, so these digests hold in every release. Never update one.

use super::support::{DESCRIPTIONS, compiled, described};
use crate::description::{Recipe, draw, edge_recipes};
use crate::model::Description;

const DIGESTS: [&str; DESCRIPTIONS.len()] = [
    "1ac5aa63", "a92be9d8", "3860de05", "b4e17bc4", "44d46ba7", "03c4d8bb", "c289a5d2", "8e433dd2",
    "266f5962", "1e963500", "9fe25d83", "c3e28484", "ede5a19a", "bb2d7147", "124c448b", "21e60fdb",
    "e7f86f76", "7858effb", "6991c296", "0ad456ad", "00dac483", "58d09e43", "1dbad2d8", "7cf9511c",
    "f302d2f0", "2a720d23", "de9228bb", "f121209b",
];

fn digest(description: &Description) -> String {
    let random = (0..12).map(|seed| (String::new(), Recipe::any_size(), seed));
    let edges = edge_recipes(description).into_iter().map(|(name, recipe)| (name, recipe, 1));
    let relaxed = [3, 6, 10].map(|step| (String::new(), Recipe::any_size().relaxed(step), 1));
    let mut hasher = blake3::Hasher::new();
    for (name, recipe, seed) in random.chain(edges).chain(relaxed) {
        hasher.update(name.as_bytes()).update(&draw(description, &recipe, seed).unwrap());
    }
    hasher.finalize().to_hex()[..8].to_owned()
}

#[test]
fn the_bytes_that_a_seed_gives_never_change() {
    assert_eq!(DESCRIPTIONS.map(|text| digest(&described(text))), DIGESTS);
}

#[test]
fn nor_do_those_under_a_further_condition() {
    let conditions = ["n <= 12", "t == 1 and v == u + 1", "a > 0 and sum n == 50"];
    let digests = conditions.map(|one| digest(&compiled(DESCRIPTIONS[0], &[one]).unwrap()));
    assert_eq!(digests, ["0a8e8c9e", "f056c80d", "ef4ef649"]);
}
