//! Checks a list of edges against what its graph must be.

use std::collections::{HashMap, HashSet};

use crate::model::{GraphKind, GraphRules};

/// Two vertices, counted from 0.
pub type Edge = (usize, usize);

/// Sets of vertices that can be joined.
pub struct Components(Vec<usize>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    pub fn leader(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Puts the set of `a` under the leader of `b`, and says whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a] = b;
        a != b
    }
}

/// Equal for two edges that a simple graph cannot both have.
pub fn edge_key(rules: &GraphRules, (a, b): Edge) -> Edge {
    if rules.is_directed { (a, b) } else { (a.min(b), a.max(b)) }
}

/// The first thing that is wrong, with the position of the edge that shows it, if one does.
pub fn flaw(
    rules: &GraphRules,
    vertices: usize,
    edges: &[Edge],
) -> Option<(Option<usize>, String)> {
    let at = |position: usize, cause: &str| {
        let [a, b] = [edges[position].0, edges[position].1].map(|v| v as i128 + rules.first_vertex);
        Some((Some(position), format!("the edge {a} {b} {cause}")))
    };
    if (rules.is_simple || rules.kind != GraphKind::Any)
        && let Some(position) = edges.iter().position(|(a, b)| a == b)
    {
        return at(position, "is a loop");
    }
    if rules.is_simple && rules.kind != GraphKind::Tree {
        let mut seen = HashSet::with_capacity(edges.len());
        if let Some(position) = edges.iter().position(|&edge| !seen.insert(edge_key(rules, edge))) {
            return at(position, "is there already, and the graph is `simple`");
        }
    }
    if rules.is_connected {
        if vertices > edges.len() + 1 {
            return Some((None, "the graph has too few edges to be `connected`".into()));
        }
        let mut components = Components::new(vertices);
        for (position, &(a, b)) in edges.iter().enumerate() {
            if !components.join(a, b) && rules.kind == GraphKind::Tree {
                return at(position, "closes a cycle, so this is no `tree`");
            }
        }
        if let Some(apart) = (1..vertices).find(|&v| components.leader(v) != components.leader(0)) {
            let (first, apart) = (rules.first_vertex, apart as i128 + rules.first_vertex);
            return Some((
                None,
                format!("the graph is not `connected`: {first} and {apart} are apart"),
            ));
        }
    }
    if rules.kind == GraphKind::Tree && rules.is_directed {
        let mut entered = HashSet::from([0]);
        let position = edges.iter().position(|&(_, child)| !entered.insert(child))?;
        return at(position, "points toward the root of a `directed` tree");
    }
    let is_cyclic = rules.kind == GraphKind::Acyclic && has_cycle(edges);
    is_cyclic.then(|| (None, "the graph has a cycle, so it is no `dag`".into()))
}

fn has_cycle(edges: &[Edge]) -> bool {
    let mut sorted = edges.to_vec();
    sorted.sort_unstable();
    // By vertex, since few of them may have an edge.
    let mut entering = HashMap::<usize, usize>::new();
    for &(a, b) in edges {
        entering.entry(a).or_default();
        *entering.entry(b).or_default() += 1;
    }
    let mut free: Vec<usize> = entering.iter().filter(|v| *v.1 == 0).map(|v| *v.0).collect();
    let mut removed = 0;
    while let Some(vertex) = free.pop() {
        let first = sorted.partition_point(|edge| edge.0 < vertex);
        for &(_, next) in sorted[first..].iter().take_while(|edge| edge.0 == vertex) {
            removed += 1;
            let left = entering.entry(next).or_default();
            *left -= 1;
            free.extend((*left == 0).then_some(next));
        }
    }
    removed < edges.len()
}
