//! Draws the edges of trees and graphs in varied shapes.

use std::collections::HashSet;

use super::spread::distinct;
use crate::description::graph_check::{Edge, edge_key};
use crate::description::interval::Interval;
use crate::model::{GraphKind, GraphRules};
use crate::reference::Random;

/// After this many refusals in a row, edges are sought in a wider way.
const PATIENCE: usize = 40;

/// A spanning tree, and where a graph's further edges go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphShape {
    Uniform,
    Path,
    Star,
    Binary,
    Caterpillar,
    Broom,
    /// Each vertex hangs from one of the few before it.
    Deep,
    Clique,
    Bipartite,
    /// Several parts, with no edge between them but those that a connected graph needs.
    Islands,
}

pub struct GraphOrder<'a> {
    pub rules: &'a GraphRules,
    pub vertices: usize,
    pub edges: usize,
    /// Without one, the shape is drawn and the labels are usually shuffled.
    pub shape: Option<GraphShape>,
}

struct GraphDrawer<'a, F> {
    rules: &'a GraphRules,
    /// By the order in which the vertices were added, which every edge of a `dag` follows.
    labels: Vec<usize>,
    is_shuffled: bool,
    edges: Vec<Edge>,
    seen: HashSet<Edge>,
    accepts: F,
    random: &'a mut Random,
}

/// None if too few edges were found that `accepts` takes.
pub fn draw_graph(
    order: GraphOrder,
    accepts: impl Fn(Edge) -> bool,
    random: &mut Random,
) -> Option<Vec<Edge>> {
    use GraphShape::*;
    let is_shuffled = order.shape.is_none() && random.percent(70);
    let all = [
        Uniform,
        Uniform,
        Uniform,
        Path,
        Star,
        Binary,
        Caterpillar,
        Broom,
        Deep,
        Clique,
        Bipartite,
        Islands,
    ];
    let shape = order.shape.unwrap_or_else(|| random.pick(&all));
    // A condition such as `v == u + 1` is met only with the vertices in order.
    let shuffled = is_shuffled.then(|| draw_as(&order, shape, true, &accepts, random)).flatten();
    shuffled.or_else(|| draw_as(&order, shape, false, &accepts, random))
}

fn draw_as(
    order: &GraphOrder,
    shape: GraphShape,
    is_shuffled: bool,
    accepts: impl Fn(Edge) -> bool,
    random: &mut Random,
) -> Option<Vec<Edge>> {
    use GraphShape::*;
    let GraphOrder { rules, vertices, edges: wanted, .. } = *order;
    // The others could have no edge.
    let used = vertices.min(2 * wanted + 1);
    let mut labels: Vec<usize> = (0..used).collect();
    if is_shuffled && used > 0 {
        let drawn = distinct(Interval::new(0, vertices as i128 - 1), used, random);
        labels = drawn.into_iter().map(|label| label as usize).collect();
        // Problems often start at the first vertex, from which a path is then at its longest.
        let keeps_root = (rules.kind == GraphKind::Tree && rules.is_directed) || random.percent(50);
        if let Some(root) = labels.iter().position(|&label| label == 0).filter(|_| keeps_root) {
            labels.swap(0, root);
        }
    }
    let (edges, seen) = (Vec::with_capacity(wanted), HashSet::new());
    let mut drawer = GraphDrawer { rules, labels, is_shuffled, edges, seen, accepts, random };
    let has_tree = rules.is_connected || !matches!(shape, Uniform | Clique | Bipartite | Islands);
    for vertex in (1..used.min(wanted + 1)).filter(|_| has_tree) {
        drawer.attach(vertex, shape)?;
    }
    drawer.fill(wanted, shape)?;
    let GraphDrawer { edges, random, .. } = drawer;
    Some(if is_shuffled { random.sample(edges, wanted) } else { edges })
}

impl<F: Fn(Edge) -> bool> GraphDrawer<'_, F> {
    /// Joins a vertex to one before it.
    fn attach(&mut self, vertex: usize, shape: GraphShape) -> Option<()> {
        let half = self.labels.len() / 2;
        let parent = match shape {
            GraphShape::Path => vertex - 1,
            GraphShape::Star => 0,
            GraphShape::Binary => (vertex - 1) / 2,
            GraphShape::Caterpillar => (vertex - 1) / 2 * 2,
            GraphShape::Broom => (vertex - 1).min(half),
            GraphShape::Deep | GraphShape::Islands => {
                vertex - self.random.within(1..=vertex.min(4))
            }
            // One of the other parity.
            GraphShape::Bipartite => vertex - 1 - 2 * self.random.within(0..=(vertex - 1) / 2),
            GraphShape::Uniform | GraphShape::Clique => self.random.within(0..=vertex - 1),
        };
        let mut parents = [parent, vertex - 1, 0, (vertex - 1) / 2]
            .into_iter()
            .chain((0..vertex).rev().take(PATIENCE));
        (parents.any(|parent| self.add(parent, vertex)) || !self.rules.is_connected).then_some(())
    }

    fn fill(&mut self, wanted: usize, shape: GraphShape) -> Option<()> {
        let count = self.labels.len();
        let island = (count / self.random.within(2..=5)).max(2);
        let clique = (1..count).find(|size| size * (size - 1) / 2 >= wanted).unwrap_or(count);
        if shape == GraphShape::Path && count > 2 && self.edges.len() < wanted {
            self.add(count - 1, 0);
        }
        for shape in [shape, GraphShape::Uniform].into_iter().filter(|_| count > 0) {
            let mut refusals = 0;
            while self.edges.len() < wanted && refusals < PATIENCE {
                let [a, b] = [(); 2].map(|()| self.random.within(0..=count - 1));
                let (a, b) = match shape {
                    GraphShape::Path | GraphShape::Deep => (a, a + b % (3 + 2 * wanted / count)),
                    GraphShape::Star | GraphShape::Broom => (a % (1 + wanted / count), b),
                    GraphShape::Clique => (a % clique, b % clique),
                    GraphShape::Bipartite => (a & !1, b | 1),
                    GraphShape::Islands => (a, a / island * island + b % island),
                    _ => (a, b),
                };
                refusals = if b < count && self.add(a, b) { 0 } else { refusals + 1 };
            }
        }
        // A nearly complete graph, or a narrow condition. Neighbours are the likeliest to meet one.
        let pairs = (0..count)
            .flat_map(|gap| (0..count - gap).flat_map(move |a| [(a, a + gap), (a + gap, a)]));
        for (a, b) in pairs.take(4 * (wanted + count) + 10_000) {
            while self.edges.len() < wanted && self.add(a, b) && !self.rules.is_simple {}
        }
        (self.edges.len() == wanted).then_some(())
    }

    /// Adds the edge, either way round where that is allowed, and says whether it could.
    fn add(&mut self, a: usize, b: usize) -> bool {
        let rules = self.rules;
        if a == b && (rules.is_simple || rules.kind != GraphKind::Any) {
            return false;
        }
        let may_turn = !rules.is_directed || rules.kind == GraphKind::Any;
        let (a, b) = if may_turn { (a, b) } else { (a.min(b), a.max(b)) };
        let is_turned = !rules.is_directed && self.is_shuffled && self.random.percent(50);
        let (a, b) = (self.labels[a], self.labels[b]);
        let ways = if is_turned { [(b, a), (a, b)] } else { [(a, b), (b, a)] };
        for edge in ways.into_iter().take(1 + usize::from(may_turn)) {
            let must_be_new = rules.is_simple && rules.kind != GraphKind::Tree;
            if (self.accepts)(edge) && (!must_be_new || self.seen.insert(edge_key(rules, edge))) {
                self.edges.push(edge);
                return true;
            }
        }
        false
    }
}
