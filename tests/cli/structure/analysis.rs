//! Resolves a crate's names, and lists what breaks each rule of its structure.

use std::collections::{BTreeMap, BTreeSet};

use super::outline::{self, Kind, Module, Modules, Segments};

pub struct Crate {
    modules: Modules,
}

/// What a path leads to. One name may be both a module and a function.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Module(Segments),
    Item { module: Segments, name: String },
}

/// The look-ups under way, as a module and a name, since globs may lead back to themselves.
type Trail = Vec<(Segments, String)>;

/// For each file, the files that it imports and the items that it takes from each.
type Imports<'a> = BTreeMap<&'a str, BTreeMap<&'a str, BTreeSet<String>>>;

impl Crate {
    /// `source` gives the text of a file under `src`, if it exists.
    pub fn read(source: impl Fn(&str) -> Option<String>) -> Self {
        Self { modules: outline::read(&source) }
    }

    /// Uses of a top-level module that comes earlier in `order`, and modules that it leaves out.
    pub fn upward_imports(&self, order: &[&str]) -> Vec<String> {
        let rank = |top: &String| order.iter().position(|known| known == top);
        let mut found = BTreeSet::new();
        for (here, module) in &self.modules {
            let Some(top) = here.first() else { continue };
            let Some(own_rank) = rank(top) else {
                found.insert(format!("`{top}` is in no layer"));
                continue;
            };
            let paths = module.uses.iter().map(|used| &used.path).chain(&module.mentions);
            // Prefixes too: a path through a higher module is wrong wherever it ends.
            let prefixes = paths.flat_map(|path| (1..=path.len()).map(|length| &path[..length]));
            for target in prefixes.flat_map(|path| self.resolve(here, path, &mut Trail::new())) {
                let (Target::Module(there) | Target::Item { module: there, .. }) = target;
                if there.first().and_then(rank).is_some_and(|rank| rank < own_rank) {
                    found.insert(format!("{} imports `{}`", module.file, there[0]));
                }
            }
        }
        found.into_iter().collect()
    }

    /// Each set of files that all reach each other, with every import among them.
    pub fn circles(&self) -> Vec<String> {
        let imports = self.imports();
        let reached: BTreeMap<_, _> =
            imports.keys().map(|&file| (file, reachable(&imports, file))).collect();
        let mut circles = BTreeSet::new();
        for (file, others) in &reached {
            let leads_back = |other: &&str| reached[other].contains(file);
            circles.insert(others.iter().copied().filter(leads_back).collect::<Vec<_>>());
        }
        let describe = |files: &Vec<&str>| {
            let mut lines = vec![format!("a circle of {} files:", files.len())];
            for from in files {
                for (to, items) in imports[from].iter().filter(|(to, _)| files.contains(to)) {
                    let items: Vec<_> = items.iter().map(String::as_str).collect();
                    lines.push(format!("  {from} -> {to}: {}", items.join(", ")));
                }
            }
            lines.join("\n")
        };
        circles.iter().filter(|files| !files.is_empty()).map(describe).collect()
    }

    /// Inherent `impl` blocks outside the file that defines their type.
    pub fn stray_impls(&self) -> Vec<String> {
        let mut found = Vec::new();
        for (here, Module { file, implemented, .. }) in &self.modules {
            for (home, name) in implemented.iter().flat_map(|path| self.items_at(here, path)) {
                if home != file {
                    found.push(format!("{file} has an `impl {name}`, which belongs in {home}"));
                }
            }
        }
        found
    }

    /// String literals outside the top-level module `home` that equal one of `words`.
    pub fn strings_outside(&self, home: &str, words: &[&str]) -> Vec<String> {
        let mut found = Vec::new();
        for (here, module) in &self.modules {
            if here.first().is_none_or(|top| top != home) {
                let held = words.iter().filter(|word| module.strings.contains(**word));
                found.extend(held.map(|word| format!("{} has \"{word}\"", module.file)));
            }
        }
        found
    }

    /// Names that more than one struct, enum, union, trait or type alias has.
    pub fn repeated_type_names(&self) -> Vec<String> {
        // A set, because alternatives under `cfg` share their place and are one definition.
        let mut places: BTreeMap<&str, BTreeSet<_>> = BTreeMap::new();
        for (here, module) in &self.modules {
            for item in module.items.iter().filter(|item| item.kind == Kind::Type) {
                let place = (module.file.as_str(), here, &item.function);
                places.entry(&item.name).or_default().insert(place);
            }
        }
        places.retain(|_, places| places.len() > 1);
        let mut found = Vec::new();
        for (name, places) in places {
            let files: Vec<_> = places.iter().map(|place| place.0).collect();
            found.push(format!("`{name}` is defined in {}", files.join(", ")));
        }
        found
    }

    fn imports(&self) -> Imports<'_> {
        let mut imports = Imports::new();
        for (here, module) in &self.modules {
            let imported = imports.entry(&module.file).or_default();
            let used = module.uses.iter().filter(|used| used.is_private).map(|used| &used.path);
            for (home, name) in used.chain(&module.mentions).flat_map(|p| self.items_at(here, p)) {
                if home != module.file {
                    imported.entry(home).or_default().insert(name);
                }
            }
        }
        imports
    }

    /// The file and name of each item that `path` means in the module `here`.
    fn items_at(&self, here: &Segments, path: &[String]) -> Vec<(&str, String)> {
        let located = |target| match target {
            Target::Item { module, name } => Some((self.modules[&module].file.as_str(), name)),
            Target::Module(_) => None,
        };
        self.resolve(here, path, &mut Trail::new()).into_iter().filter_map(located).collect()
    }

    /// What `path` means in the module `here`: nothing, if it leads out of the crate.
    fn resolve(&self, here: &Segments, path: &[String], trail: &mut Trail) -> Vec<Target> {
        let mut targets = vec![Target::Module(here.clone())];
        for segment in path {
            let Some(module) = targets.iter().find_map(as_module).cloned() else {
                // The rest is a variant or an associated item. A function has neither, so a path
                // that goes on from one starts at another crate of the same name.
                targets.retain(|target| {
                    matches!(target, Target::Item { name, .. } if name.starts_with(char::is_uppercase))
                });
                break;
            };
            targets = match segment.as_str() {
                "crate" => vec![Target::Module(Vec::new())],
                "self" => vec![Target::Module(module)],
                "super" => vec![Target::Module(module[..module.len().saturating_sub(1)].to_vec())],
                name => self.look_up(&module, name, here, trail),
            };
        }
        targets
    }

    /// What `name` stands for in the module `owner`, as far as the module `viewer` can see.
    fn look_up(
        &self,
        owner: &Segments,
        name: &str,
        viewer: &Segments,
        trail: &mut Trail,
    ) -> Vec<Target> {
        let step = (owner.clone(), name.to_owned());
        let is_repeat = trail.contains(&step);
        let module = &self.modules[owner];
        let is_visible = |is_private: bool| !is_private || viewer.starts_with(owner);
        let mut targets = Vec::new();
        for item in module.items.iter().filter(|item| item.name == name) {
            if item.kind == Kind::Module && is_visible(item.is_private) {
                targets.push(Target::Module([&owner[..], &[name.to_owned()]].concat()));
            } else if is_visible(item.is_private) {
                targets.push(Target::Item { module: owner.clone(), name: name.into() });
            }
        }
        if is_repeat {
            return targets;
        }
        trail.push(step);
        let uses = || module.uses.iter().filter(|used| is_visible(used.is_private));
        let mut is_bound = !targets.is_empty();
        for used in uses().filter(|used| used.name.as_deref() == Some(name)) {
            targets.extend(self.resolve(owner, &used.path, trail));
            is_bound = true;
        }
        if !is_bound {
            for glob in uses().filter(|used| used.name.is_none()) {
                targets.extend(self.look_through(owner, &glob.path, name, trail));
            }
        }
        trail.pop();
        targets
    }

    /// What `name` stands for through the module `owner`'s `use source::*`.
    fn look_through(
        &self,
        owner: &Segments,
        source: &[String],
        name: &str,
        trail: &mut Trail,
    ) -> Vec<Target> {
        // A glob cannot supply the start of its own path.
        if source[0] == name {
            return Vec::new();
        }
        match self.resolve(owner, source, trail).iter().find_map(as_module) {
            Some(source) => self.look_up(source, name, owner, trail),
            None => Vec::new(),
        }
    }
}

fn as_module(target: &Target) -> Option<&Segments> {
    match target {
        Target::Module(path) => Some(path),
        Target::Item { .. } => None,
    }
}

/// The files that `start` leads to by one import or more.
fn reachable<'a>(imports: &Imports<'a>, start: &'a str) -> BTreeSet<&'a str> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(file) = pending.pop() {
        pending.extend(imports[file].keys().copied().filter(|&next| reached.insert(next)));
    }
    reached
}
