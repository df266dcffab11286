//! Work that many builds would repeat, done once from the grader's own source.
//!
//! A submission's build gets a read-only view or a private copy, so it can alter nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::build::{Folder, bundle_of, storage_error};
use super::{Judge, Lane, Memo, Staged, Toolchain};
use crate::cache::{Key, KeyBuilder};
use crate::model::{Blob, Result};
use crate::runner::bundle::{self, Bundle};
use crate::runner::{Launch, Sandbox};

const INCLUDE: &str = "#include <bits/stdc++.h>";
const PRECOMPILED: &str = "bits/stdc++.h.gch";
/// Precompiling costs about as much as it saves in this many builds.
const HEADER_PAYS_FROM: usize = 4;

const GO_CACHE: &str = ".gocache/";
const GO_PACKAGES: &str = "bufio bytes container/heap container/list fmt io math math/big math/bits os sort strconv strings";

pub enum Primer {
    Header(Folder),
    GoCache(Bundle),
}

#[derive(Default)]
pub struct Primers {
    made: Memo<Key, Result<Option<Arc<Primer>>>>,
    header_users: AtomicUsize,
    header_begun: AtomicBool,
}

impl Primer {
    pub fn apply<'a>(&'a self, launch: &mut Launch<'a>, sandbox: &Sandbox) {
        match self {
            Self::Header(folder) => {
                launch.argv.insert(1, format!("-I{}", sandbox.program_path(&folder.0)));
                launch.program = Some(&folder.0);
            }
            Self::GoCache(cache) => launch.files.push(cache),
        }
    }

    /// Whether a failed build must be repeated without it before the failure is believed.
    pub fn can_change_failures(&self) -> bool {
        matches!(self, Self::Header(_))
    }
}

impl Staged {
    /// True when nothing comes before the include, so that loading it precompiled is the same as reading it.
    pub fn can_use_header(&self) -> bool {
        let Toolchain { language, version, .. } = &*self.toolchain;
        let is_gcc = language.id == "cpp" && version.contains("Free Software Foundation");
        is_gcc
            && language.compile.first().is_some_and(|first| first == "{tool}")
            && self.files.len() == 1
            && self.files[0].text().is_some_and(opens_with_include)
    }
}

fn opens_with_include(source: &str) -> bool {
    let mut rest = source.trim_start();
    while let Some(close) =
        [("//", "\n"), ("/*", "*/")].iter().find(|pair| rest.starts_with(pair.0)).map(|pair| pair.1)
    {
        match rest[2..].split_once(close) {
            // A backslash can splice lines, and so move the end of the comment.
            Some((comment, after)) if !comment.contains('\\') && !comment.contains('\r') => {
                rest = after.trim_start()
            }
            _ => return false,
        }
    }
    let line = rest.lines().next().unwrap_or_default();
    let line = line.split("//").next().unwrap_or_default();
    line.replace([' ', '\t'], "") == INCLUDE.replace(' ', "") && line.contains("<bits/stdc++.h>")
}

impl Judge {
    /// Names the coming builds that could use the precompiled header, which is made only if it pays.
    pub fn expect_header_users<'a>(&self, users: impl Iterator<Item = &'a Staged>) {
        let count = users
            .filter(|staged| self.cache.get_file(&staged.key).is_none())
            .take(HEADER_PAYS_FROM)
            .count();
        self.primers.header_users.store(count, Ordering::Relaxed);
    }
}

impl Lane<'_> {
    pub(super) fn primer_for(&mut self, staged: &Staged) -> Result<Option<Arc<Primer>>> {
        let (toolchain, primers) = (&*staged.toolchain, &self.judge.primers);
        let key = KeyBuilder::new("primer").key(&toolchain.identity).finish();
        if toolchain.language.id == "go" {
            return primers.made.get(key, || self.go_cache(toolchain, &key));
        }
        if !staged.can_use_header() {
            return Ok(None);
        }
        // While another thread precompiles, building without the header beats waiting for it.
        if primers.header_begun.load(Ordering::Relaxed) {
            return primers.made.slot(key).get().cloned().unwrap_or(Ok(None));
        }
        primers.made.get(key, || self.header(toolchain, &key))
    }

    fn header(&mut self, toolchain: &Toolchain, key: &Key) -> Result<Option<Arc<Primer>>> {
        let judge = self.judge;
        let ready = |folder| Ok(Some(Arc::new(Primer::Header(folder))));
        if let Some(stored) = judge.cache.get_file(key) {
            return ready(judge.unpack(stored)?);
        }
        if judge.primers.header_users.load(Ordering::Relaxed) < HEADER_PAYS_FROM {
            return Ok(None);
        }
        judge.primers.header_begun.store(true, Ordering::Relaxed);
        let is_flag = |word: &&String| {
            !["{sources}", "{entry}"].contains(&word.as_str()) && !word.starts_with("-l")
        };
        let flags: Vec<_> = toolchain
            .language
            .compile
            .iter()
            .filter(is_flag)
            .map(|word| word.replace("{binary}", PRECOMPILED))
            .collect();
        let mut argv = toolchain.command(&flags, &[]);
        argv.extend(["-x", "c++-header", "bits/all"].map(String::from));
        let source = bundle_of([("bits/all", &Blob::memory(format!("{INCLUDE}\n")))])?;
        let Some(products) = self.compile(toolchain, argv, &source, None)?.products else {
            return Ok(None);
        };
        let header = only(&products, |name| name == PRECOMPILED)?;
        judge.cache.put_file(key, header.stream());
        ready(judge.unpack(header.stream())?)
    }

    fn go_cache(&mut self, toolchain: &Toolchain, key: &Key) -> Result<Option<Arc<Primer>>> {
        let ready = |cache| Ok(Some(Arc::new(Primer::GoCache(cache))));
        if let Some(stored) = self.judge.cache.get_file(key) {
            return ready(Bundle::from_stream(stored).map_err(storage_error)?);
        }
        let imports: String =
            GO_PACKAGES.split(' ').map(|name| format!("import _ \"{name}\"\n")).collect();
        let source = Blob::memory(format!("package main\n{imports}func main() {{}}\n"));
        let argv = toolchain
            .command(&toolchain.language.compile, &[("sources", "warm.go"), ("entry", "warm.go")]);
        let compilation =
            self.compile(toolchain, argv, &bundle_of([("warm.go", &source)])?, None)?;
        let Some(products) = compilation.products else { return Ok(None) };
        let cache = only(&products, |name| name.starts_with(GO_CACHE))?;
        self.judge.cache.put_file(key, cache.stream());
        ready(cache)
    }
}

/// A build's products without the copy of the primer that it was given.
pub fn without_build_caches(products: Bundle, toolchain: &Toolchain) -> Result<Bundle> {
    match toolchain.language.id.as_str() {
        "go" => only(&products, |name| !name.starts_with(GO_CACHE)),
        _ => Ok(products),
    }
}

fn only(files: &Bundle, is_wanted: impl Fn(&str) -> bool) -> Result<Bundle> {
    let mut kept = Bundle::new().map_err(storage_error)?;
    let keep = |name: &str, content: &mut std::io::Take<&mut _>| match is_wanted(name) {
        true => kept.add(name, content),
        false => Ok(()),
    };
    bundle::for_each(files.stream(), keep).map_err(storage_error)?;
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::opens_with_include;

    #[test]
    fn only_comments_may_come_before_the_include() {
        for source in
            ["#include <bits/stdc++.h>\n", "// me\n/* x */\n#include<bits/stdc++.h> // all\n"]
        {
            assert!(opens_with_include(source), "{source}");
        }
        for before in
            ["#define int long long\n", "#pragma GCC target(\"avx2\")\n", "// \\\n", "int a;", "/*"]
        {
            assert!(
                !opens_with_include(&format!("{before}#include <bits/stdc++.h>\n")),
                "{before}"
            );
        }
    }
}
