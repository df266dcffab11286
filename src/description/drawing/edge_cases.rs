//! The inputs at the edges of a description: each bound from both sides, and the extreme shapes.

use super::graphs::GraphShape;
use super::recipe::{GREEDY, Recipe};
use super::spread::{HIGHEST, LOWEST, Spread};
use crate::description::interval::Interval;
use crate::description::lookahead::{extremes, may_be_met};
use crate::description::walk::{all_parts, bounded_variables};
use crate::model::{
    Description, GraphKind, InputPart, NumberField, StatedExpression, ValueOrder, VariableId,
    VariableRole,
};

/// Each with the end of its case's name. Drawn from one seed, those that come to the same are equal.
pub fn edge_recipes(description: &Description) -> Vec<(String, Recipe)> {
    let all = |spread| Recipe {
        sizes: Some(spread),
        values: Some(spread),
        greed: Some(1),
        ..Recipe::default()
    };
    let large = Recipe { values: Some(Spread::Uniform), greed: Some(GREEDY), ..all(HIGHEST) };
    let mut recipes: Vec<(String, Recipe)> = vec![
        ("min".into(), all(LOWEST)),
        ("max".into(), all(HIGHEST)),
        ("above-min".into(), all(Spread::AboveLow(1))),
        ("below-max".into(), all(Spread::BelowHigh(1))),
    ];
    if let Some(size) = balanced_size(description) {
        let recipe = Recipe { size: Some(size), greed: Some(1), ..large.clone() };
        recipes.push(("balanced".into(), recipe));
    }
    let parts = all_parts(&description.parts);
    let is_repeated = |id: VariableId| {
        parts
            .iter()
            .any(|part| matches!(part, InputPart::Repeat(one) if one.variables.contains(&id)))
    };
    let is_ordered = |id: VariableId| {
        let has_order = |field: &NumberField| field.id == id && field.order != ValueOrder::Any;
        parts.iter().any(|part| matches!(part, InputPart::Number(field) if has_order(field)))
    };
    for (id, bounds) in bounded_variables(&description.parts) {
        let variable = &description.variables[id];
        let Some(range) = extremes(description, id) else { continue };
        let stem = unused_stem(&variable.name, &recipes);
        let mut add = |ending: &str, spread, pin| {
            let recipe = Recipe { focus: Some((id, spread)), pin, ..large.clone() };
            recipes.push((format!("{stem}-{ending}"), recipe));
        };
        // Values that must differ cannot all be at their extreme.
        let pin = |value| {
            Some((id, Interval::of(value))).filter(|&pin| may_be_met(description, &[pin]).is_ok())
        };
        add("min", LOWEST, pin(range.low));
        add("max", HIGHEST, pin(range.high));
        // Its very extremes may force a small input, so it also goes as far as a large one allows:
        // `r` down to `l`, or the fewest edges on the most vertices.
        let is_tied = |bound: &StatedExpression| {
            variable.role != VariableRole::Unused
                || is_ordered(id)
                || !bound.expression.variables().is_empty()
        };
        if is_tied(&bounds.low) {
            add("low", LOWEST, None);
        }
        if is_tied(&bounds.high) && is_repeated(id) {
            add("high", HIGHEST, None);
        }
    }
    for (name, spread) in
        [("rising", Spread::Rising), ("falling", Spread::Falling), ("zigzag", Spread::Alternating)]
    {
        if parts.iter().any(|part| matches!(part, InputPart::Repeat(_) | InputPart::Text(_))) {
            recipes.push((name.into(), Recipe { values: Some(spread), ..large.clone() }));
        }
    }
    for part in &parts {
        let special = match part {
            InputPart::Repeat(repetition) => {
                match repetition.graph.as_ref().map(|graph| graph.kind) {
                    Some(kind) => shapes(kind, &large),
                    None => continue,
                }
            }
            InputPart::Either(choices) => {
                let only = |index| {
                    (format!("only-{}", index + 1), Recipe { choice: Some(index), ..large.clone() })
                };
                (0..choices.len()).map(only).collect()
            }
            _ => continue,
        };
        for (name, recipe) in special {
            if recipes.iter().all(|known| known.0 != name) {
                recipes.push((name, recipe));
            }
        }
    }
    recipes
}

/// How far all sizes can rise together above their lower bounds, if that is short of their maxima.
fn balanced_size(description: &Description) -> Option<i128> {
    let ids = bounded_variables(&description.parts).into_iter().map(|(id, _)| id);
    let sizes = ids.filter(|&id| description.variables[id].role >= VariableRole::Size);
    let sizes: Vec<_> = sizes.filter_map(|id| Some((id, extremes(description, id)?))).collect();
    let is_possible = |rise: Interval| {
        let pin = |&(id, range): &(VariableId, Interval)| {
            (id, Interval::at_least(range.nearest(range.low + rise.low)))
        };
        may_be_met(description, &Vec::from_iter(sizes.iter().map(pin))).is_ok()
    };
    let widest = sizes.iter().map(|(_, range)| range.high - range.low).max()?;
    Some(Interval::new(0, widest).narrowed(is_possible)?.high).filter(|&rise| rise < widest)
}

fn shapes(kind: GraphKind, large: &Recipe) -> Vec<(String, Recipe)> {
    use GraphShape::*;
    let own = match kind {
        GraphKind::Tree => [("binary", Binary), ("caterpillar", Caterpillar), ("broom", Broom)],
        _ => [("clique", Clique), ("bipartite", Bipartite), ("islands", Islands)],
    };
    let all = [("path", Path), ("star", Star)].into_iter().chain(own);
    all.map(|(name, shape)| (name.into(), Recipe { shape: Some(shape), ..large.clone() })).collect()
}

/// The variable's name as part of a file's, with a number if another variable has it too.
fn unused_stem(name: &str, recipes: &[(String, Recipe)]) -> String {
    let plain = name.replace('(', "-").replace(')', "");
    let numbered = (2..).map(|number| format!("{plain}-{number}"));
    let is_free = |stem: &String| {
        let names = ["min", "max"].map(|side| format!("{stem}-{side}"));
        // Some file systems take `N` and `n` for the same.
        recipes.iter().all(|known| !names.iter().any(|name| name.eq_ignore_ascii_case(&known.0)))
    };
    std::iter::once(plain.clone()).chain(numbered).find(is_free).unwrap_or_default()
}
