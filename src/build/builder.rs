//! Stages programs, builds them, and keeps what comes out.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use super::compiler::{self, Compilation, CompileFailure};
use super::executable::Executable;
use super::staged::Staged;
use super::toolchain::Toolchain;
use super::warm_ups::{WarmUps, without_warm_up};
use crate::cache::{Cache, Key, KeyBuilder};
use crate::exec::{Executor, Memo, TemporaryFolder, bundle_of, storage_error};
use crate::language::Languages;
use crate::model::{Blob, Error, NamedFile, Program, Result};
use crate::runner::{Sandbox, bundle, interrupt};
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
    toolchains: Memo<String, Result<Arc<Toolchain>>>,
    toolchain_checks: Memo<String, Result<()>>,
    interpreters: Memo<String, Result<Key>>,
    tools: Memo<Key, Result<Arc<Executable>>>,
    warm_ups: WarmUps,
}

impl Builder {
    pub fn new(
        languages: Languages,
        sandbox: Arc<Sandbox>,
        cache: Arc<Cache>,
        reuses_failures: bool,
    ) -> Self {
        Self {
            languages,
            sandbox,
            cache,
            reuses_failures,
            toolchains: Memo::default(),
            toolchain_checks: Memo::default(),
            interpreters: Memo::default(),
            tools: Memo::default(),
            warm_ups: WarmUps::default(),
        }
    }

    /// Finds a language's real tool, once.
    pub fn toolchain(&self, id: &str) -> Result<Arc<Toolchain>> {
        self.toolchains.get(id.into(), || {
            let unknown = || Error::input(format!("unknown language `{id}`"));
            let toolchain = Toolchain::resolve(self.languages.get(id).ok_or_else(unknown)?);
            // Ctrl-C reaches the tool that is being asked too, which then seems broken.
            if toolchain.is_err() && interrupt::is_requested() {
                return Err(Error::interrupted());
            }
            let toolchain = toolchain?;
            for folder in &toolchain.build_grants {
                self.sandbox.check_grant(folder)?;
            }
            log::debug!("{id}: the tool is {:?}", toolchain.tool);
            Ok(Arc::new(toolchain))
        })
    }

    pub fn stage(&self, program: &Program) -> Result<Arc<Staged>> {
        let environment = |interpreter: &[String]| {
            let mut key = KeyBuilder::new("environment");
            key.text(&self.sandbox.level().to_string());
            if let Some(path) = interpreter.first() {
                key.key(&self.interpreters.get(path.clone(), || Key::of_blob(&Blob::file(path)))?);
            }
            Ok(key.finish())
        };
        Staged::new(program, self.toolchain(&program.language)?, environment).map(Arc::new)
    }

    /// Names the coming builds, so that a warm-up is made only if it pays.
    pub fn expect_builds<'a>(&self, builds: impl Iterator<Item = &'a Staged>) {
        self.warm_ups.expect(builds, &self.cache);
    }

    /// Builds the program, or else its fallback. A failure that is not the program's is an error.
    pub fn build(&self, executor: &mut Executor, staged: &Arc<Staged>) -> Result<Build> {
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
        toolchain: &Toolchain,
    ) -> Result<Executable> {
        let language = &toolchain.language;
        let name = format!("hello.{}", language.extensions.first().map_or("", String::as_str));
        let hello = NamedFile { name, content: Blob::memory(language.hello.clone()) };
        let staged = self.stage(&Program::of_one_file(&language.id, hello))?;
        self.compile(executor, &staged)?.map_err(|failure| {
            let (tool, message) = (toolchain.tool.display(), failure.message.trim());
            Error::judge(format!("{tool} cannot build a hello-world program: {message}"))
                .with_remedy(format!("install {}", language.install))
        })
    }

    fn known_failure_without_fallback(&self, staged: &Staged) -> Option<String> {
        if staged.refusal.is_some() || staged.language().compile.is_empty() || !self.reuses_failures
        {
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
        if !staged.language().compile.is_empty()
            && let Some(products) = self.cache.get_file(&staged.key)
        {
            log::debug!("{}: its build is in the cache", staged.entry_name());
            let folder = TemporaryFolder::unpack(&self.sandbox, products)?;
            return Ok(Build::Ready(Arc::new(Executable::new(staged, folder, &self.sandbox))));
        }
        let failure = match self.compile(executor, staged)? {
            Ok(executable) => return Ok(Build::Ready(Arc::new(executable))),
            Err(failure) => failure,
        };
        self.check_toolchain(executor, &staged.toolchain)?;
        if failure.is_repeatable && staged.is_unchanged() {
            self.cache.put(&failure_key(staged), failure.message.as_bytes());
        }
        Ok(Build::Failed(staged.with_given_names(&failure.message)))
    }

    fn check_toolchain(&self, executor: &mut Executor, toolchain: &Toolchain) -> Result<()> {
        if toolchain.language.hello.is_empty() {
            return Ok(());
        }
        let check = || self.build_hello(executor, toolchain).map(drop);
        self.toolchain_checks.get(toolchain.language.id.clone(), check)
    }

    fn compile(
        &self,
        executor: &mut Executor,
        staged: &Arc<Staged>,
    ) -> Result<Result<Executable, CompileFailure>> {
        let toolchain = &staged.toolchain;
        if toolchain.language.compile.is_empty() {
            return Ok(Ok(Executable::new(staged, self.copy_as_it_is(staged)?, &self.sandbox)));
        }
        let sources = bundle_of(staged.files.iter().map(|file| (&*file.name, &file.content)))?;
        let plain = || compiler::launch(toolchain, staged.compile_command(), &sources);
        let warm_up = self.warm_ups.files_for(staged, executor, &self.cache)?;
        let mut launch = plain();
        log::debug!("{}: compiling with {:?}", staged.entry_name(), launch.argv);
        if let Some(files) = &warm_up {
            files.add_to(&mut launch);
        }
        let mut compilation = Compilation::run(executor, toolchain, launch)?;
        if compilation.products.is_none()
            && warm_up.is_some_and(|files| files.can_change_failures())
        {
            compilation = Compilation::run(executor, toolchain, plain())?;
        }
        let Some(products) = compilation.products.take() else {
            return compilation.failure(toolchain).map(Err);
        };
        if let Some(cause) = staged.start_failure {
            return Ok(Err(CompileFailure { message: cause.into(), is_repeatable: true }));
        }
        let products = without_warm_up(products, staged)?;
        if staged.is_unchanged() {
            self.cache.put_file(&staged.key, products.stream());
        }
        let folder = TemporaryFolder::unpack(&self.sandbox, products.stream())?;
        Ok(Ok(Executable::new(staged, folder, &self.sandbox)))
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
