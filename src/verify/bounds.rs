//! Finds the bounds of `input`, and of each group's `where`, that no case reaches.

use crate::description::ReachedBounds;
use crate::grade::PreparedSuite;
use crate::model::Result;
use crate::suite::subtasks_of;

/// A warning for the suite and one for each group, where something is missed.
pub fn unreached(prepared: &PreparedSuite) -> Result<Vec<String>> {
    let suite = &prepared.suite;
    let Some(description) = suite.description.as_deref() else { return Ok(Vec::new()) };
    let mut whole = ReachedBounds::new(description);
    let narrowed =
        suite.subtasks.iter().filter_map(|one| Some((&one.name, one.description.as_deref()?)));
    let mut groups: Vec<_> = narrowed.map(|(name, own)| (name, ReachedBounds::new(own))).collect();
    for case in &suite.cases {
        let input = prepared.clean(&case.input)?;
        let input = input.blob.read()?;
        whole.add(&input);
        for (name, reached) in &mut groups {
            if subtasks_of(suite, &case.name).any(|subtask| subtask.name == **name) {
                reached.add(&input);
            }
        }
    }
    let of_groups = groups
        .iter()
        .map(|(name, own)| (format!("no case of {name}"), own.missed(Some(description))));
    let all = [("no case".into(), whole.missed(None))].into_iter().chain(of_groups);
    Ok(all
        .flat_map(|(subject, missed)| {
            missed.into_iter().map(move |bound| format!("{subject} has {bound}"))
        })
        .collect())
}
