use std::path::Path;
use std::sync::Arc;

use crate::description::{DescriptionSource, Recipe, SourceLine, compile};
use crate::model::{Description, Result};

/// Between them they use every part of the language. Lines are parted by `;`.
pub const DESCRIPTIONS: [&str; 28] = [
    "t: 1..20; repeat t:;  n: 1..200;  a[n]: -1e9..1e9;  tree n; sum n <= 200",
    "n: 2..100, k: 1..n; s: 1..n, t: 1..n where s != t",
    "n: 1..50; a[n]: 1..1e9 distinct; b[n]: 0..5 sorted; c[n]: 1..60 increasing; p[n]: permutation",
    "w: [a-z]{1,100}, x: 0.0..1.0 decimals 6, y: -1..x decimals 6..6",
    "r: 1..12, c: 1..12; grid r c: [.#AB] where count(A) == 1 and count(B) == 1",
    "n: 1..40, m: 0..200; graph n m simple connected, w: 1..1e9",
    "n: 1..40, m: 0..100; graph n m dag simple from 0",
    "n: 1..1e9, m: 0..30; graph n m directed",
    "n: 2..30, m: 1..60; graph n m simple where u < v",
    "n: 1..40; tree n directed from 0, c: [RGB]",
    "n: 1..30, q: 1..30; repeat q: either;  \"1\", x: 1..n;  \"2\", l: 1..n, r: 1..n where l < r;  \"3\"",
    "n: 2..100, m: 0..n - 2; repeat m: stone: 2..n - 1 distinct",
    "n: 1..10; repeat n:;  m: 0..20, h[m]: 1..20 distinct",
    "n: 1..60; repeat n distinct: x: 0..7, y: 0..7",
    "n: 1..1000, m: 1..1000 where n * m <= 300; repeat n: row[m]: 0..1",
    "n: 1..50; a[n]: 0..100; k: 0..sum(a); where sum(a) % 2 == 0",
    "n: 1..50, total: n..1e6; a[n]: 1..1e6; sum a == total",
    "n: 2..50; p[n - 1]: 1..i",
    "n: 1..30; a[n]: 1..100; b[n]: a[i]..100 where b != 50",
    "n: 1..20; repeat n: name: [A-Z][a-z]{0,3} distinct; sum len(name) <= 50",
    "n: 1..20; s: [()]{2 * n} where count(() == n",
    "repeat 1..9:;  n: 1..5;  s: [a-c ]{n}; \"0\"",
    "op: \"add\" | \"take away\", list[0..9]: 1..2^62",
    "n: 1..1e18, k: 1..1e18 where n % 7 == 3 and abs(n - k) <= 5",
    "n: 1..30; a[n]: 1..3 where i == 1 or a != a[i - 1]",
    "q: 1..20; repeat q: either;  kind: 1..2, x: 0..9;  kind: 3..3, x: 0..9, y: x..9",
    "t: 1..9 where sum(n) <= 30; repeat t:;  n: 2..20;  a[n]: 1..1e9 increasing",
    "n: 2..9; repeat n distinct: x: -50..50; op: \"take\" | \"take away\"",
];

pub fn compiled(text: &str, conditions: &[&str]) -> Result<Arc<Description>> {
    let lines = text.split(';').zip(1..).map(|(text, number)| SourceLine {
        text: text.strip_prefix(' ').filter(|_| number > 1).unwrap_or(text),
        number,
    });
    let source = DescriptionSource { file: Path::new("suite.toml"), lines: lines.collect() };
    let conditions: Vec<_> =
        conditions.iter().map(|text| SourceLine { text, number: 99 }).collect();
    compile(&source, &conditions).map(Arc::new)
}

#[track_caller]
pub fn described(text: &str) -> Arc<Description> {
    compiled(text, &[]).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn draw(description: &Description, recipe: &Recipe, seed: u64) -> Result<Vec<u8>> {
    crate::description::draw(description, recipe, seed, || false)
}

/// An input whose lines are written with `/`.
pub fn input(text: &str) -> Vec<u8> {
    (text.replace('/', "\n") + "\n").into_bytes()
}

/// The words of each line.
pub fn words(input: &[u8]) -> Vec<Vec<&str>> {
    str::from_utf8(input).unwrap().lines().map(|line| line.split_whitespace().collect()).collect()
}

pub fn numbers(input: &[u8]) -> Vec<Vec<i128>> {
    words(input)
        .iter()
        .map(|line| line.iter().map(|word| word.parse().unwrap()).collect())
        .collect()
}
