//! Makes a language's warm-up once, if it pays, and hands it to builds.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::compiler::{self, Compilation};
use super::staged::Staged;
use crate::cache::{Cache, Key, KeyBuilder};
use crate::exec::{Executor, Memo, TemporaryFolder, bundle_of, storage_error};
use crate::language::{Delivery, WarmUp};
use crate::model::{Blob, Result};
use crate::runner::bundle::{self, Bundle};
use crate::runner::{Launch, Sandbox};

/// What a warm-up left, ready for a build.
pub enum WarmUpFiles {
    /// Unpacked into each build's scratch folder.
    Copied(Bundle),
    /// With the flag that names the folder.
    Shown(TemporaryFolder, String),
}

impl WarmUpFiles {
    fn load(warm_up: &WarmUp, files: impl Read, sandbox: &Sandbox) -> Result<Arc<Self>> {
        Ok(Arc::new(match warm_up.delivery {
            Delivery::Copied => Self::Copied(Bundle::from_stream(files).map_err(storage_error)?),
            Delivery::Shown(flag) => {
                let folder = TemporaryFolder::unpack(sandbox, files)?;
                let flag = flag.replace("{folder}", &sandbox.program_path(folder.path()));
                Self::Shown(folder, flag)
            }
        }))
    }

    pub fn add_to<'a>(&'a self, launch: &mut Launch<'a>) {
        match self {
            Self::Copied(files) => launch.files.push(files),
            Self::Shown(folder, flag) => {
                if launch.is_project {
                    launch.env.push(format!("GRADER_WARM_UP={flag}"));
                } else {
                    launch.argv.insert(1, flag.clone());
                }
                launch.program = Some(folder.path());
            }
        }
    }

    /// Whether a failed build must be repeated without it before the failure is believed.
    pub fn can_change_failures(&self) -> bool {
        matches!(self, Self::Shown(..))
    }
}

#[derive(Default)]
pub struct WarmUps {
    made: Memo<Key, Result<Option<Arc<WarmUpFiles>>>>,
    demand: Mutex<WarmUpDemand>,
}

/// How many builds could use each toolchain's warm-up, and whose is being made.
#[derive(Default)]
struct WarmUpDemand {
    coming_builds: HashMap<Key, usize>,
    begun: HashSet<Key>,
}

impl WarmUps {
    fn demand(&self) -> MutexGuard<'_, WarmUpDemand> {
        self.demand.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts the coming builds that are not in the cache.
    pub fn expect<'a>(&self, builds: impl Iterator<Item = &'a Staged>, cache: &Cache) {
        let mut counts = HashMap::new();
        for staged in builds {
            let Some(warm_up) = staged.warm_up() else { continue };
            let count = counts.entry(key_of(staged)).or_insert(0);
            if *count < warm_up.pays_from && !cache.has(&staged.key) {
                *count += 1;
            }
        }
        self.demand().coming_builds = counts;
    }

    pub fn files_for(
        &self,
        staged: &Staged,
        executor: &mut Executor,
        cache: &Cache,
    ) -> Result<Option<Arc<WarmUpFiles>>> {
        let Some(warm_up) = staged.warm_up() else { return Ok(None) };
        let identity = key_of(staged);
        // While another thread makes it, building without beats waiting, unless that is the same work.
        if matches!(warm_up.delivery, Delivery::Shown(_)) && self.demand().begun.contains(&identity)
        {
            return self.made.get_if_ready(identity).unwrap_or(Ok(None));
        }
        let coming = self.demand().coming_builds.get(&identity).copied().unwrap_or(0);
        if coming < warm_up.pays_from && !cache.has(&identity) {
            return self.made.get_if_ready(identity).unwrap_or(Ok(None));
        }
        self.made.get(identity, || self.make(warm_up, staged, executor, cache))
    }

    fn make(
        &self,
        warm_up: &WarmUp,
        staged: &Staged,
        executor: &mut Executor,
        cache: &Cache,
    ) -> Result<Option<Arc<WarmUpFiles>>> {
        let (key, toolchain) = (key_of(staged), &staged.toolchain);
        if let Some(stored) = cache.get_file(&key) {
            return WarmUpFiles::load(warm_up, stored, executor.sandbox).map(Some);
        }
        self.demand().begun.insert(key);
        log::debug!(
            "{}: making {}, which its builds share",
            toolchain.language.id,
            warm_up.product
        );
        let name = warm_up.source_name;
        let template = (warm_up.command)(&staged.commands()[0]);
        let values = [("sources", name), ("entry", name), ("libraries", "")];
        let argv = toolchain.command(&template, &values);
        let source = bundle_of([(name, &Blob::memory((warm_up.source)()))])?;
        let launch = Launch {
            bounds: compiler::WARM_UP_BOUNDS,
            ..compiler::launch(toolchain, argv, &source)
        };
        let mut compilation = Compilation::run(executor, toolchain, launch)?;
        // A toolchain that cannot make it only builds more slowly.
        let Some(products) = compilation.take_products() else { return Ok(None) };
        let files = only(products, |name| name.starts_with(warm_up.product))?;
        cache.put_file(&key, files.stream());
        WarmUpFiles::load(warm_up, files.stream(), executor.sandbox).map(Some)
    }
}

/// Equal for builds that can share a warm-up.
fn key_of(staged: &Staged) -> Key {
    let command = staged.commands()[0].join("\0");
    KeyBuilder::new("warm-up").key(&staged.toolchain.identity).text(&command).finish()
}

/// A build's products without the copy of the warm-up that it was given.
pub fn without_warm_up(products: Bundle, staged: &Staged) -> Result<Bundle> {
    match staged.warm_up() {
        Some(WarmUp { product, delivery: Delivery::Copied, .. }) => {
            only(products, |name| !name.starts_with(product))
        }
        _ => Ok(products),
    }
}

fn only(files: Bundle, is_wanted: impl Fn(&str) -> bool) -> Result<Bundle> {
    let mut kept = Bundle::new().map_err(storage_error)?;
    let keep = |name: &str, content: &mut std::io::Take<&mut _>| {
        if is_wanted(name) { kept.add(name, content) } else { Ok(()) }
    };
    bundle::for_each(files.stream(), keep).map_err(storage_error)?;
    Ok(kept)
}
