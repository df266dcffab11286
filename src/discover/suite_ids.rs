//! Gives suites from folders of one name, such as `q1/tests` and `q2/tests`, ids of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::{Origin, Result, Suite};
use crate::suite::Catalog;

/// The real path of a suite's folder or zip.
pub fn real_path(origin: &Origin) -> Option<PathBuf> {
    match origin {
        Origin::Folder(path) | Origin::Archive(path) => path.canonicalize().ok(),
        Origin::Embedded | Origin::Samples => None,
    }
}

/// The suites that `--suite` names, each with an id of its own. A contest stands for its problems.
pub fn named_suites(
    names: &[String],
    catalog: &Catalog,
    load: impl Fn(&str) -> Result<Arc<Suite>>,
) -> Result<Vec<Arc<Suite>>> {
    let mut suites =
        catalog.expand(names).iter().map(|name| load(name)).collect::<Result<Vec<_>>>()?;
    if suites.len() > 1 {
        make_ids_distinct(&mut suites, catalog);
    }
    Ok(suites)
}

/// Puts folders before each id that different suites share. The catalog's suites keep theirs.
pub fn make_ids_distinct(suites: &mut [Arc<Suite>], catalog: &Catalog) {
    let listed = catalog.entries().iter().filter_map(|e| Some((&e.id, real_path(&e.origin)?)));
    let listed: BTreeMap<&String, PathBuf> = listed.collect();
    let mut paths: BTreeMap<String, BTreeSet<PathBuf>> = BTreeMap::new();
    for suite in suites.iter() {
        let namesakes = paths.entry(suite.id.clone()).or_default();
        namesakes.extend(real_path(&suite.origin));
        namesakes.extend(listed.get(&suite.id).cloned());
    }
    paths.retain(|_, namesakes| namesakes.len() > 1);
    let depths: BTreeMap<_, _> = paths.iter().map(|(id, all)| (id, telling_depth(all))).collect();
    for suite in suites {
        if let Some(&depth) = depths.get(&suite.id)
            && let Some(path) = real_path(&suite.origin)
            && listed.get(&suite.id) != Some(&path)
        {
            let suite = Arc::make_mut(suite);
            suite.id = ending(&path, depth);
            // A program in `q1/` is then for `q1/tests`.
            suite.aliases.extend(suite.id.split('/').next().map(String::from));
        }
    }
}

/// How many parts from the end tell all the paths apart.
fn telling_depth(paths: &BTreeSet<PathBuf>) -> usize {
    let longest = paths.iter().map(|path| path.iter().count()).max().unwrap_or_default();
    let endings = |depth| paths.iter().map(|path| ending(path, depth)).collect::<BTreeSet<_>>();
    (2..longest).find(|&depth| endings(depth).len() == paths.len()).unwrap_or(longest)
}

fn ending(path: &Path, depth: usize) -> String {
    let skipped = path.iter().count().saturating_sub(depth);
    path.iter().skip(skipped).collect::<PathBuf>().to_string_lossy().into_owned()
}
