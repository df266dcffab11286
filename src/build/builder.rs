//! Stages programs, builds them, and keeps what comes out.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use super::command::as_argument;
use super::compiler::{self, Compilation, CompileFailure};
use super::crates::CrateBuilds;
use super::dialects::compile_in_any;
use super::executable::{Executable, Products};
use super::shared::{SharedBuilds, object_name};
use super::staged::{Staged, StagedFile};
use super::toolchain::Toolchain;
use super::toolchains::Toolchains;
use super::warm_ups::{WarmUps, without_warm_up};
use super::warnings;
use crate::cache::{Cache, Key, KeyBuilder};
use crate::exec::{Executor, Memo, TemporaryFolder, bundle_of, storage_error};
use crate::language::{Languages, ProgramForm};
use crate::model::{Blob, ByteSize, Error, FileRole, NamedFile, Program, Result, SubmissionRules};
use crate::runner::bundle::{self, Bundle};
use crate::runner::{Launch, Sandbox};
use crate::text;

pub enum Build {
    Ready(Arc<Executable>),
    /// The compiler's words.
    Failed(String),
}

/// What all threads share while they build.
pub struct Builder {
    pub languages: Languages,
    sandbox: Arc<Sandbox>,
    cache: Arc<Cache>,
    /// Whether failures may come from the cache. Products always may.
    reuses_failures: bool,
    pub toolchains: Toolchains,
    toolchain_checks: Memo<Key, Result<()>>,
    interpreters: Memo<String, Result<Key>>,
    tools: Memo<Key, Result<Arc<Executable>>>,
    warm_ups: WarmUps,
    shared: SharedBuilds,
    crates: CrateBuilds,
}

impl Builder {
    pub fn new(
        languages: Languages,
        sandbox: Arc<Sandbox>,
        cache: Arc<Cache>,
        reuses_failures: bool,
    ) -> Self {
        Self {
            toolchains: Toolchains::new(languages.clone(), sandbox.clone()),
            languages,
            sandbox,
            cache,
            reuses_failures,
            toolchain_checks: Memo::default(),
            interpreters: Memo::default(),
            tools: Memo::default(),
            warm_ups: WarmUps::default(),
            shared: SharedBuilds::default(),
            crates: CrateBuilds::default(),
        }
    }

    /// A builder for programs that are not worth keeping, which neither reads nor writes the cache.
    pub fn without_cache(&self) -> Self {
        let none = Arc::new(Cache::open(None, ByteSize(0)));
        Self::new(self.languages.clone(), self.sandbox.clone(), none, false)
    }

    /// Finds a language's real tool, once.
    pub fn toolchain(&self, id: &str) -> Result<Arc<Toolchain>> {
        self.toolchains.of_language(id)
    }

    pub fn stage(&self, program: &Program) -> Result<Arc<Staged>> {
        self.stage_on(program, self.toolchain(&program.language)?, None).map(Arc::new)
    }

    /// Stages a program that has its suite's files already. If it does not build, `control` must.
    pub fn stage_for_suite(
        &self,
        program: &Program,
        rules: &Arc<SubmissionRules>,
        control: Option<&Arc<Staged>>,
    ) -> Result<Arc<Staged>> {
        // What is refused needs no tool, and may be in a language that has none here.
        let language = match program.refusal {
            Some(_) => self.languages.of_form(ProgramForm::Executable),
            None => self.languages.get(&program.language),
        };
        let unknown = || Error::input(format!("unknown language `{}`", program.language));
        let others = program.files().filter_map(|file| self.languages.for_name(&file.name));
        let others: BTreeSet<&str> = others.map(|language| language.id.as_str()).collect();
        let toolchain = self.toolchains.for_suite(language.ok_or_else(unknown)?, &others, rules)?;
        let mut staged = self.stage_on(program, toolchain, Some(rules))?;
        let is_alike = |control: &&Arc<Staged>| {
            rules.has_own_build() || control.language().id == program.language
        };
        staged.control = control.filter(is_alike).cloned();
        Ok(Arc::new(staged))
    }

    fn stage_on(
        &self,
        program: &Program,
        toolchain: Arc<Toolchain>,
        rules: Option<&Arc<SubmissionRules>>,
    ) -> Result<Staged> {
        let environment = |interpreter: &[String]| {
            let mut key = KeyBuilder::new("environment");
            key.text(&self.sandbox.conditions().identity());
            if rules.is_some_and(|rules| rules.runs_in_project) {
                key.number(self.sandbox.scratch_path_length() as u64);
            }
            if let Some(path) = interpreter.first() {
                key.key(&self.interpreters.get(path.clone(), || Key::of_blob(&Blob::file(path)))?);
            }
            Ok(key.finish())
        };
        Staged::new(program, toolchain, rules, environment)
    }

    /// Names the coming builds, so that a warm-up is made only if it pays.
    pub fn expect_builds<'a>(&self, builds: impl Iterator<Item = &'a Staged>) {
        self.warm_ups.expect(builds, &self.cache);
    }

    /// Builds the program, or else its fallback. A failure that is not the program's is an error.
    pub fn build(&self, executor: &mut Executor, staged: &Arc<Staged>) -> Result<Build> {
        let build = self.build_with_fallback(executor, staged)?;
        if let Build::Failed(message) = &build
            && let Some(error) = staged.absent_from_build(message)
        {
            return Err(error);
        }
        Ok(build)
    }

    fn build_with_fallback(&self, executor: &mut Executor, staged: &Arc<Staged>) -> Result<Build> {
        let build = self.build_without_fallback(executor, staged)?;
        let (Build::Failed(message), Some(fallback)) = (&build, &staged.fallback) else {
            return Ok(build);
        };
        log::debug!(
            "{}: its sources do not build together, so it is tried without {}",
            staged.entry_name(),
            text::listed(&staged.beyond_fallback())
        );
        Ok(match self.build(executor, fallback)? {
            Build::Failed(second) => Build::Failed(both_failures(staged, message, &second)),
            ready => ready,
        })
    }

    /// The compiler's words, if neither the program nor its fallback can build.
    pub fn known_failure(&self, staged: &Staged) -> Option<String> {
        let first = self.known_failure_without_fallback(staged)?;
        match &staged.fallback {
            Some(fallback) => Some(both_failures(staged, &first, &self.known_failure(fallback)?)),
            None => Some(first),
        }
    }

    /// Whether the cache has the products of its build.
    pub fn was_built(&self, staged: &Staged) -> bool {
        self.cache.has(&staged.key)
    }

    /// What a build would make, as far as is known: the program, or the fallback of one that fails.
    pub fn expected_form<'s>(&self, staged: &'s Staged) -> &'s Staged {
        match &staged.fallback {
            Some(fallback) if self.known_failure_without_fallback(staged).is_some() => fallback,
            _ => staged,
        }
    }

    /// Builds one of a suite's own programs, once. `role` names it if it does not build.
    pub fn build_tool(
        &self,
        executor: &mut Executor,
        staged: &Arc<Staged>,
        role: &str,
    ) -> Result<Arc<Executable>> {
        self.tools.get(staged.key, || match self.build(executor, staged)? {
            Build::Ready(executable) => Ok(executable),
            Build::Failed(message) => {
                Err(Error::judge(format!("the {role} does not build:\n{message}"))
                    .in_file(&staged.path))
            }
        })
    }

    /// Builds the language's own greeting. If that fails, no failure is a submission's fault.
    pub fn build_hello(
        &self,
        executor: &mut Executor,
        toolchain: &Arc<Toolchain>,
    ) -> Result<Executable> {
        self.hello(executor, toolchain, false)?
    }

    /// The same, from the cache if it is there. The inner error is the compiler's refusal.
    pub fn stored_or_new_hello(
        &self,
        executor: &mut Executor,
        toolchain: &Arc<Toolchain>,
    ) -> Result<Result<Executable>> {
        self.hello(executor, toolchain, true)
    }

    fn hello(
        &self,
        executor: &mut Executor,
        toolchain: &Arc<Toolchain>,
        may_be_stored: bool,
    ) -> Result<Result<Executable>> {
        let language = &toolchain.language;
        let name = format!("hello.{}", language.extensions.first().map_or("", String::as_str));
        let hello = NamedFile { name, content: Blob::memory(language.hello.clone()) };
        let hello = Program::of_one_file(&language.id, hello);
        let staged = Arc::new(self.stage_on(&hello, toolchain.clone(), None)?);
        if may_be_stored && let Some(stored) = self.stored(&staged)? {
            return Ok(Ok(stored));
        }
        Ok(self.compile(executor, &staged)?.map_err(|failure| {
            let (tool, message) = (toolchain.tool.display(), failure.message.trim());
            let has_flags =
                self.languages.get(&language.id).is_some_and(|own| own.compile != language.compile);
            let remedy = if has_flags {
                "correct the suite's `flags`, or install what they need".into()
            } else {
                format!("install {}", language.install)
            };
            Error::judge(format!("{tool} cannot build a hello-world program: {message}"))
                .with_remedy(remedy)
        }))
    }

    fn known_failure_without_fallback(&self, staged: &Staged) -> Option<String> {
        if staged.refusal.is_some() || !staged.needs_build() || !self.reuses_failures {
            return staged.refusal.clone();
        }
        let message = String::from_utf8(self.cache.get(&failure_key(staged))?).ok()?;
        Some(staged.with_given_names(&message))
    }

    fn build_without_fallback(
        &self,
        executor: &mut Executor,
        staged: &Arc<Staged>,
    ) -> Result<Build> {
        if let Some(message) = self.known_failure_without_fallback(staged) {
            return Ok(Build::Failed(message));
        }
        if let Some(executable) = self.stored(staged)? {
            log::debug!("{}: its build is in the cache", staged.entry_name());
            return self.with_faster(executor, executable);
        }
        let failure = match self.compile(executor, staged)? {
            Ok(executable) => return self.with_faster(executor, executable),
            Err(failure) => failure,
        };
        match &staged.control {
            Some(control) => drop(self.build_tool(executor, control, "reference")?),
            None => self.check_toolchain(executor, &staged.toolchain)?,
        }
        let lacks_library = staged.absent_from_build(&failure.message).is_some();
        if failure.is_repeatable && !lacks_library && staged.is_unchanged() {
            self.cache.put(&failure_key(staged), failure.message.as_bytes());
        }
        Ok(Build::Failed(staged.with_given_names(&failure.message)))
    }

    fn with_faster(&self, executor: &mut Executor, mut executable: Executable) -> Result<Build> {
        if let Some(faster) = &executable.staged.faster
            && let Build::Ready(faster) = self.build_without_fallback(executor, faster)?
        {
            executable.faster = Some(faster);
        }
        Ok(Build::Ready(Arc::new(executable)))
    }

    fn check_toolchain(&self, executor: &mut Executor, toolchain: &Arc<Toolchain>) -> Result<()> {
        if toolchain.language.hello.is_empty() {
            return Ok(());
        }
        let check = || self.build_hello(executor, toolchain).map(drop);
        self.toolchain_checks.get(toolchain.identity, check)
    }

    fn stored(&self, staged: &Arc<Staged>) -> Result<Option<Executable>> {
        let warnings = match staged.rules {
            _ if !staged.needs_build() => None,
            Some(_) => self.cache.get(&warnings_key(staged)),
            None => Some(Vec::new()),
        };
        let Some((warnings, files)) =
            warnings.and_then(|text| Some((text, self.cache.get_file(&staged.key)?)))
        else {
            return Ok(None);
        };
        let warnings = String::from_utf8(warnings).ok().filter(|text| !text.is_empty());
        Ok(Some(Executable::new(staged, Products::load(files, staged, &self.sandbox)?, warnings)))
    }

    fn compile(
        &self,
        executor: &mut Executor,
        staged: &Arc<Staged>,
    ) -> Result<Result<Executable, CompileFailure>> {
        if !staged.needs_build() && !staged.runs_in_project() {
            let products = Products::shown(self.copy_as_it_is(staged)?, &self.sandbox);
            return Ok(Ok(Executable::new(staged, products, None)));
        }
        let shared = self.shared.products_for(staged, executor, &self.cache)?;
        // A project's data goes in first and so is older, in case it is what `make` should make.
        let is_early =
            |file: &&StagedFile| staged.build_line.is_some() && file.role == FileRole::Data;
        let (early, late): (Vec<_>, Vec<_>) = staged.files.iter().partition(is_early);
        let early = bundle_of(early.iter().map(|file| (&*file.name, &file.content)))?;
        let late = late.iter().map(|file| (&*file.name, &file.content));
        let sources =
            bundle_of(late.chain(shared.iter().map(|file| (&*file.name, &file.content))))?;
        if !staged.needs_build() {
            let products = Products::load(sources.stream(), staged, &self.sandbox)?;
            return Ok(Ok(Executable::new(staged, products, None)));
        }
        let warm_up = self.warm_ups.files_for(staged, executor, &self.cache)?;
        let crates = self.crates.for_program(staged, executor, &self.toolchains, &self.cache);
        let mut compilation = compile_in_any(staged, warm_up.as_deref(), |command, warm_up| {
            let mut launch = build_launch(staged, command, &shared, [&early, &sources]);
            log::debug!("{}: compiling with {:?}", staged.entry_name(), launch.argv);
            if let Some(files) = warm_up {
                files.add_to(&mut launch);
            }
            if let Some(Ok(Ok(crates))) = &crates {
                crates.add_to(&mut launch);
            }
            Compilation::run(executor, &staged.toolchain, launch)
        })?;
        let Some(products) = compilation.take_products() else {
            // Only now does it show that the program needs its crates, and not just seems to.
            return match crates.transpose()? {
                Some(Err(failure)) => Ok(Err(failure)),
                _ => compilation.failure(staged).map(Err),
            };
        };
        if let Some(cause) = staged.start_failure {
            return Ok(Err(CompileFailure { message: cause.into(), is_repeatable: true }));
        }
        let (products, warnings) =
            (without_warm_up(products, staged)?, warnings_of(staged, &compilation));
        if staged.is_unchanged() {
            if staged.rules.is_some() {
                self.cache
                    .put(&warnings_key(staged), warnings.as_deref().unwrap_or_default().as_bytes());
            }
            self.cache.put_file(&staged.key, products.stream());
        }
        let products = Products::load(products.stream(), staged, &self.sandbox)?;
        let mut executable = Executable::new(staged, products, warnings);
        executable.warm_up = warm_up.filter(|_| staged.framework().is_some());
        Ok(Ok(executable))
    }

    /// For a language that needs no build.
    fn copy_as_it_is(&self, staged: &Staged) -> Result<TemporaryFolder> {
        let folder = TemporaryFolder::new(&self.sandbox)?;
        for file in &staged.files {
            let mut copy =
                bundle::create_open_file(folder.path(), &file.name).map_err(storage_error)?;
            let copied = match file.content.path() {
                // From file to file the kernel does the copying.
                Some(path) => {
                    let mut original = File::open(path).map_err(Error::reading(path))?;
                    io::copy(&mut original, &mut copy).map(drop)
                }
                None => copy.write_all(&file.content.read()?),
            };
            copied.map_err(storage_error)?;
        }
        Ok(folder)
    }
}

/// The build of `sources`, among which are the `shared` products of its suite's files.
fn build_launch<'a>(
    staged: &'a Staged,
    command: &[String],
    shared: &[NamedFile],
    [early, sources]: [&'a Bundle; 2],
) -> Launch<'a> {
    if let Some(line) = &staged.build_line {
        return compiler::shell_launch(staged, line, vec![early, sources]);
    }
    let (mut objects, mut names) = (Vec::new(), Vec::new());
    for file in staged.files.iter().filter(|file| file.is_compiled) {
        match object_name(file, staged)
            .filter(|object| shared.iter().any(|made| made.name == *object))
        {
            Some(object) => objects.push(as_argument(&object)),
            None => names.push(as_argument(&file.name)),
        }
    }
    let mut argv = staged.filled_compile(command, names);
    // Before any option that says what language the files are in.
    argv.splice(1..1, objects);
    let mut launch = compiler::launch(&staged.toolchain, argv, sources);
    for (name, value) in staged.surroundings.iter().flat_map(|surroundings| &surroundings.env) {
        launch.env.retain(|entry| entry.split('=').next() != Some(name));
        launch.env.push(format!("{name}={value}"));
    }
    launch
}

/// Only a suite that says how programs are built has an interest in them.
fn warnings_of(staged: &Staged, compilation: &Compilation) -> Option<String> {
    staged.rules.as_ref()?;
    let own = staged.files.iter().filter(|file| file.role == FileRole::Source);
    let own: Vec<&str> = own.map(|file| file.name.as_str()).collect();
    warnings::about(&own, &compilation.said).map(|text| staged.with_given_names(&text))
}

fn warnings_key(staged: &Staged) -> Key {
    KeyBuilder::new("build warnings").key(&staged.key).finish()
}

fn failure_key(staged: &Staged) -> Key {
    KeyBuilder::new("build failure").key(&staged.key).finish()
}

/// The messages of both builds, since a stray file's errors may hide those of the program itself.
fn both_failures(staged: &Staged, whole: &str, fallback: &str) -> String {
    if fallback.lines().all(|line| whole.contains(line)) {
        return whole.into();
    }
    format!(
        "{whole}\n\nWithout {} it does not build either:\n{fallback}",
        text::listed(&staged.beyond_fallback())
    )
}
