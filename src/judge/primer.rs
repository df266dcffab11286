//! Work that many builds would repeat, done once from the grader's own source.
//!
//! A submission's build gets a read-only view or a private copy, so it can alter nothing.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::build::{Folder, bundle_of, storage_error};
use super::{Judge, Lane, Memo, Staged, Toolchain};
use crate::cache::{Key, KeyBuilder};
use crate::model::{Blob, Result};
use crate::runner::bundle::{self, Bundle};
use crate::runner::{Launch, Sandbox};

const INCLUDE: &str = "#include <bits/stdc++.h>";
const GO_PACKAGES: &str = "bufio bytes container/heap container/list fmt io math math/big \
                           math/bits os sort strconv strings";
/// Varied enough to load most of the compiler.
const JAVA_SAMPLE: &str = "import java.io.*; import java.util.*;\n\
    class Warm { static int[][] table = new int[2][2];\n\
    public static void main(String[] args) throws Exception {\n\
    List<Integer> list = new ArrayList<>(); list.sort((a, b) -> b - a);\n\
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));\n\
    for (int n : list) while (n-- > 0) System.out.println(n + in.readLine()); } }\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PrimerKind {
    /// The parts of Go's standard library that solutions use, compiled.
    GoCache,
    /// javac's own classes, ready to map.
    JavacArchive,
    /// `bits/stdc++.h`, precompiled.
    Header,
}

pub enum Primer {
    /// Unpacked into each build's scratch folder.
    Copied(Bundle),
    Shown(PrimerKind, Folder),
}

#[derive(Default)]
pub struct Primers {
    made: Memo<Key, Result<Option<Arc<Primer>>>>,
    /// By kind: the builds to come that could use it, and whether a lane is making it.
    users: [AtomicUsize; 3],
    begun: [AtomicBool; 3],
}

impl PrimerKind {
    /// The start of the names of the files that it consists of.
    fn product(self) -> &'static str {
        match self {
            Self::GoCache => ".gocache/",
            Self::JavacArchive => "javac.jsa",
            Self::Header => "bits/stdc++.h.gch",
        }
    }

    /// Making it costs about what it saves in this many builds.
    fn pays_from(self) -> usize {
        match self {
            Self::GoCache => 0,
            Self::JavacArchive => 6,
            Self::Header => 4,
        }
    }

    /// A file's name and text, and the command that turns it into the product.
    fn recipe(self, toolchain: &Toolchain) -> (&'static str, String, Vec<String>) {
        let compile = &toolchain.language.compile;
        let on = |name| toolchain.command(compile, &[("sources", name), ("entry", name)]);
        match self {
            Self::GoCache => {
                let imports = GO_PACKAGES.split(' ').map(|name| format!("import _ \"{name}\"\n"));
                let source =
                    format!("package main\n{}func main() {{}}\n", String::from_iter(imports));
                ("warm.go", source, on("warm.go"))
            }
            Self::JavacArchive => {
                let mut argv = on("Warm.java");
                argv.insert(1, format!("-J-XX:ArchiveClassesAtExit={}", self.product()));
                ("Warm.java", JAVA_SAMPLE.into(), argv)
            }
            Self::Header => {
                let is_flag = |word: &&String| {
                    !["{sources}", "{entry}"].contains(&word.as_str()) && !word.starts_with("-l")
                };
                let flags = compile
                    .iter()
                    .filter(is_flag)
                    .map(|word| word.replace("{binary}", self.product()));
                let mut argv = toolchain.command(&Vec::from_iter(flags), &[]);
                argv.extend(["-c", "-x", "c++-header", "bits/all"].map(String::from));
                ("bits/all", format!("{INCLUDE}\n"), argv)
            }
        }
    }
}

impl Primer {
    pub fn apply<'a>(&'a self, launch: &mut Launch<'a>, sandbox: &Sandbox) {
        match self {
            Self::Copied(files) => launch.files.push(files),
            Self::Shown(kind, folder) => {
                let path = sandbox.program_path(&folder.0);
                let flag = match kind {
                    PrimerKind::Header => format!("-I{path}"),
                    _ => format!("-J-XX:SharedArchiveFile={path}/{}", kind.product()),
                };
                launch.argv.insert(1, flag);
                launch.program = Some(&folder.0);
            }
        }
    }

    /// Whether a failed build must be repeated without it before the failure is believed.
    pub fn can_change_failures(&self) -> bool {
        matches!(self, Self::Shown(..))
    }
}

impl Staged {
    pub fn primer_kind(&self) -> Option<PrimerKind> {
        let Toolchain { language, version, .. } = &*self.toolchain;
        language.compile.first().filter(|first| *first == "{tool}")?;
        match (language.id.as_str(), &self.files[..]) {
            ("go", _) => Some(PrimerKind::GoCache),
            ("java", _) => Some(PrimerKind::JavacArchive),
            ("cpp", [lone]) if version.contains("Free Software Foundation") => {
                // A program that could look for the header's file must not find it.
                let source = lone
                    .text()
                    .filter(|text| !text.contains("gch") && !text.contains("__has_include"));
                source.is_some_and(opens_with_include).then_some(PrimerKind::Header)
            }
            _ => None,
        }
    }
}

/// When nothing comes before the include, loading it precompiled is the same as reading it.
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
    /// Names the coming builds, so that a primer is made only if it pays.
    pub fn expect_builds<'a>(&self, builds: impl Iterator<Item = &'a Staged>) {
        let mut users = [0; 3];
        for (staged, kind) in builds.filter_map(|staged| Some((staged, staged.primer_kind()?))) {
            let count = &mut users[kind as usize];
            *count += usize::from(
                *count < kind.pays_from() && self.cache.get_file(&staged.key).is_none(),
            );
        }
        self.primers
            .users
            .iter()
            .zip(users)
            .for_each(|(known, count)| known.store(count, Ordering::Relaxed));
    }

    fn load_primer(&self, kind: PrimerKind, files: impl Read) -> Result<Option<Arc<Primer>>> {
        Ok(Some(Arc::new(match kind {
            PrimerKind::GoCache => {
                Primer::Copied(Bundle::from_stream(files).map_err(storage_error)?)
            }
            _ => Primer::Shown(kind, self.unpack(files)?),
        })))
    }
}

impl Lane<'_> {
    pub(super) fn primer_for(&mut self, staged: &Staged) -> Result<Option<Arc<Primer>>> {
        let Some(kind) = staged.primer_kind() else { return Ok(None) };
        let (toolchain, primers) = (&*staged.toolchain, &self.judge.primers);
        let key = KeyBuilder::new("primer").key(&toolchain.identity).finish();
        // While another lane makes it, building without beats waiting. Not so for Go, where that is the same work.
        if kind != PrimerKind::GoCache && primers.begun[kind as usize].load(Ordering::Relaxed) {
            return primers.made.slot(key).get().cloned().unwrap_or(Ok(None));
        }
        primers.made.get(key, || self.make_primer(kind, toolchain, &key))
    }

    fn make_primer(
        &mut self,
        kind: PrimerKind,
        toolchain: &Toolchain,
        key: &Key,
    ) -> Result<Option<Arc<Primer>>> {
        let judge = self.judge;
        if let Some(stored) = judge.cache.get_file(key) {
            return judge.load_primer(kind, stored);
        }
        if judge.primers.users[kind as usize].load(Ordering::Relaxed) < kind.pays_from() {
            return Ok(None);
        }
        judge.primers.begun[kind as usize].store(true, Ordering::Relaxed);
        let (name, source, argv) = kind.recipe(toolchain);
        let source = bundle_of([(name, &Blob::memory(source))])?;
        // A toolchain that cannot make it only builds more slowly.
        let Some(products) = self.compile(toolchain, argv, &source, None)?.products else {
            return Ok(None);
        };
        let files = only(&products, |name| name.starts_with(kind.product()))?;
        drop(products);
        judge.cache.put_file(key, files.stream());
        judge.load_primer(kind, files.stream())
    }
}

/// A build's products without the copy of the primer that it was given.
pub fn without_primer(products: Bundle, staged: &Staged) -> Result<Bundle> {
    match staged.primer_kind() {
        Some(kind @ PrimerKind::GoCache) => {
            only(&products, |name| !name.starts_with(kind.product()))
        }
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
