//! Makes one edit to what was read.

use super::removal::{NewCounts, Removal, set_counts};
use super::steps::{InputEdit, ShrinkStep};
use crate::description::reader::Reading;
use crate::model::{Description, InputPart, VariableId, VariableRole};
use crate::reference::without;

pub fn apply(description: &Description, readings: &mut [Reading], step: &ShrinkStep) {
    let parts = &description.parts;
    match step.edit {
        InputEdit::Rank(wanted) => {
            let mut values = Vec::new();
            for_numbers(parts, readings, &mut |id, value| {
                values.extend((id == wanted).then_some(*value))
            });
            values.sort_unstable();
            values.dedup();
            // Signs are kept, and a zero stays one.
            let first_positive = values.partition_point(|&value| value <= 0) as i128;
            let has_zero = values.binary_search(&0).is_ok();
            for_numbers(parts, readings, &mut |id, value| {
                if id == wanted {
                    let position = values.partition_point(|other| other < value) as i128;
                    *value = position - first_positive + i128::from(*value > 0 || has_zero);
                }
            });
        }
        InputEdit::ReplaceAll(wanted, old, new) => {
            for_numbers(parts, readings, &mut |id, value| {
                if id == wanted && *value == old {
                    *value = new;
                }
            })
        }
        _ => drop(apply_at(description, parts, readings, &step.path, &step.edit)),
    }
}

/// Returns the counts that the edit changed, which a block around this one may have to state.
fn apply_at(
    description: &Description,
    parts: &[InputPart],
    readings: &mut [Reading],
    path: &[usize],
    edit: &InputEdit,
) -> NewCounts {
    let counts = match (path, &parts[path[0]], &mut readings[path[0]]) {
        ([_, round, inner @ ..], InputPart::Repeat(repetition), Reading::Rounds(rounds)) => {
            apply_at(description, &repetition.body, &mut rounds[*round], inner, edit)
        }
        ([_, _, inner @ ..], InputPart::Either(choices), Reading::Choice(chosen, readings)) => {
            apply_at(description, &choices[*chosen], readings, inner, edit)
        }
        (&[index], InputPart::Number(field), Reading::Number(value)) => match edit {
            InputEdit::Remove(cut, references) => {
                let mut removal = Removal::new(field.id, *value as usize, cut.clone(), *references);
                *value -= cut.len() as i128;
                removal.apply(&parts[index + 1..], &mut readings[index + 1..])
            }
            InputEdit::Replace(new) => {
                *value = *new;
                NewCounts::new()
            }
            _ => NewCounts::new(),
        },
        (_, part, reading) => {
            edit_list(description, part, reading, edit);
            NewCounts::new()
        }
    };
    set_counts(parts, readings, counts)
}

fn edit_list(description: &Description, part: &InputPart, reading: &mut Reading, edit: &InputEdit) {
    match (part, reading, edit) {
        (_, Reading::Rounds(rounds), InputEdit::Shorten(cut)) => drop(rounds.drain(cut.clone())),
        (_, Reading::Text(rows), InputEdit::Shorten(cut)) => rows[0] = without(&rows[0], cut),
        (InputPart::Repeat(repetition), Reading::Rounds(rounds), InputEdit::Flatten(cut)) => {
            let ends = repetition.graph.as_ref().map_or(&[][..], |graph| &graph.ends);
            for round in &mut rounds[cut.clone()] {
                for_numbers(&repetition.body, round, &mut |id, value| {
                    if description.variables[id].role < VariableRole::Size && !ends.contains(&id) {
                        *value = 0;
                    }
                });
            }
        }
        (InputPart::Text(field), Reading::Text(rows), InputEdit::Fill(cut, rank)) => {
            let length = rows[0].len();
            for position in cut.clone() {
                let allowed = field.pattern.allowed_at(position % length, length);
                let character = &mut rows[position / length][position % length];
                // Those that are counted usually must stay, such as a maze's start.
                let is_counted =
                    cut.len() > 1 && field.counted.iter().any(|one| one.0 == *character);
                if !is_counted && !allowed[..(*rank).min(allowed.len())].contains(character) {
                    *character = allowed[*rank];
                }
            }
        }
        _ => {}
    }
}

fn for_numbers(
    parts: &[InputPart],
    readings: &mut [Reading],
    visit: &mut impl FnMut(VariableId, &mut i128),
) {
    for (part, reading) in parts.iter().zip(readings) {
        match (part, reading) {
            (InputPart::Number(field), Reading::Number(value)) => visit(field.id, value),
            (InputPart::Repeat(repetition), Reading::Rounds(rounds)) => {
                for round in rounds {
                    for_numbers(&repetition.body, round, visit);
                }
            }
            (InputPart::Either(choices), Reading::Choice(chosen, readings)) => {
                for_numbers(&choices[*chosen], readings, visit);
            }
            _ => {}
        }
    }
}
