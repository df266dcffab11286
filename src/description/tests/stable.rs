//! Suites store what is drawn, so these digests hold in every release. Never update one.

use super::support::{DESCRIPTIONS, compiled, described, draw};
use crate::description::{Recipe, edge_recipes};
use crate::model::Description;

const DIGESTS: [&str; DESCRIPTIONS.len()] = [
    "0299d351", "a92be9d8", "65e1e6d0", "bd82e03c", "ad4da5a5", "03c4d8bb", "c289a5d2", "8e433dd2",
    "266f5962", "1e963500", "45382069", "c3e28484", "ede5a19a", "bb2d7147", "fa11333f", "21e60fdb",
    "e7f86f76", "b9b75678", "bc7f4e07", "2de33dfb", "00dac483", "58d09e43", "1dbad2d8", "7cf9511c",
    "ec02a385", "a1fbec6a", "73622fb8", "f121209b",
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
    assert_eq!(digests, ["07c4fc70", "f056c80d", "cb690369"]);
}
