//! Java: packages, the types that a file declares and uses, and the class to start.

use std::collections::BTreeSet;

use super::arrangement::{FileArrangement, STAND_IN_STEM};
use super::conventions::{Conventions, Linking, Vocabulary, insert_before_sources};
use super::definition::{Language, list, words};
use super::failure::{FailedBuild, FailedRun};
use super::hints::{DEEP_RECURSION, between, not_available};
use super::lexer::{C_LIKE, is_identifier, opens_with, texts};
use super::names::{is_among, stem};
use super::outline::{Anchor, EntryPoint, Import, Outline};
use super::slips::{SlipRules, StatementEnd};
use super::warm_up::{Delivery, WarmUp};
use crate::text::path;

const KEYWORDS: &str = "boolean break byte case catch char class continue default do double else \
    extends false final float for if implements int interface long new null \
    private public return short static super switch this throw throws true try \
    void while";
/// Bounds on what is read ahead or kept for each token, so that any text takes linear time.
const MOST_NAME_PARTS: usize = 32;
const MOST_MAIN_METHODS: usize = 64;
const LONGEST_PACKAGE: usize = 256;
/// With `.class` after it, a longer name fits no file system.
const LONGEST_TYPE_NAME: usize = 249;

pub fn language() -> Language {
    Language {
        locate: words("-J-XshowSettings:properties -J-version"),
        version: Vec::new(),
        paths: words("/etc/java*"),
        compile: words(
            "{tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss16m \
             -J-Xmx768m -encoding UTF-8 -proc:none -nowarn -Xmaxerrs 20 -cp .{libraries} -d . \
             {sources}",
        ),
        run: jvm_command("{home}/bin/java", "{dir}{libraries}"),
        out_of_memory: list(&["java.lang.OutOfMemoryError"]),
        hello: "class Main { public static void main(String[] a) { System.out.println(\"hello\"); } }\n"
            .into(),
        project_files: &["pom.xml", "build.gradle", "build.gradle.kts"],
        typical_build_ms: 800,
        conventions: &Java,
        ..Language::with_tool("java", "java", "javac", "a JDK (Debian: default-jdk-headless)")
    }
}

/// The command that starts `{main_class}` within the limits.
pub(super) fn jvm_command(java: &str, class_path: &str) -> Vec<String> {
    // Early builds of Java 8 cannot be told the number of processors. Left to itself, a JVM
    // prints its own warnings among the program's output.
    const OPTIONS: &str = "-XX:+IgnoreUnrecognizedVMOptions -XX:+DisplayVMOutputToStderr \
        -XX:+UseSerialGC -XX:-UsePerfData -XX:ActiveProcessorCount=2 -Xms24m -Xmn16m \
        -Xmx{heap_mib}m -Xss{stack_kib}k -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. \
        -XX:MaxJavaStackTraceDepth=64 -DONLINE_JUDGE=1 -DBOJ=1";
    words(&format!("{java} {OPTIONS} -cp {class_path} {{main_class}}"))
}

#[derive(Debug)]
struct Java;

impl Conventions for Java {
    fn slip_rules(&self) -> Option<&'static SlipRules> {
        Some(&SlipRules {
            statements: StatementEnd::Semicolon,
            empty_statement: ";",
            has_generics: true,
            narrower: &[("long", "int"), ("double", "float")],
        })
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary { syntax: C_LIKE, keywords: KEYWORDS }
    }

    fn outline(&self, _name: &str, source: &str) -> Outline {
        let tokens = texts(source, C_LIKE);
        let declared = Declarations::read(&tokens);
        let mut outline = Outline {
            entry_point: EntryPoint::declared_if(!declared.main_methods.is_empty()),
            defines: declared.top_level_types.iter().map(|&name| name.into()).collect(),
            reads_input: tokens.windows(3).any(is_reading),
            package: declared.package.join("/"),
            ..Outline::default()
        };
        read_uses(&tokens, declared.all_types, &mut outline);
        outline
    }

    fn is_plainly_program(&self, text: &str) -> bool {
        opens_with(text, C_LIKE, "package import public class final")
            && self.outline("", text).entry_point.is_runnable()
    }

    fn linking(&self) -> Linking {
        Linking::Types
    }

    fn hides_library(&self, path: &str) -> bool {
        is_standard_type(stem(path::split(path).1))
    }

    /// Names each file after its public type, as the compiler insists, and finds the class to start.
    fn arrange(&self, arrangement: &mut FileArrangement) {
        for index in 0..arrangement.files.len() {
            let file = &arrangement.files[index];
            if !file.is_compiled {
                continue;
            }
            let tokens = texts(file.text.unwrap_or_default(), C_LIKE);
            let declared = Declarations::read(&tokens);
            let own_stem = stem(path::split(&file.name).1).to_owned();
            let public_type = declared.public_type.filter(|name| name.len() <= LONGEST_TYPE_NAME);
            let (stem, main_class) = match declared.main_class() {
                // Since Java 25, a `main` outside any class makes the file a class of its own name.
                Some(class) if class.is_empty() => (STAND_IN_STEM, Some(STAND_IN_STEM.into())),
                class => (public_type.unwrap_or(&own_stem), class),
            };
            arrangement.rename(index, &format!("{stem}.java"));
            if arrangement.main_class.is_empty() {
                arrangement.main_class = main_class.unwrap_or_default();
            }
        }
        if arrangement.main_class.is_empty() {
            arrangement.start_failure =
                Some("no class has a `public static void main(String[] args)`");
        }
    }

    fn add_flags(&self, compile: &mut Vec<String>, flags: &[String]) {
        compile.retain(|word| word != "-nowarn");
        insert_before_sources(compile, flags);
    }

    fn build_hint(&self, build: &FailedBuild) -> Option<String> {
        let package = between(build.said, "error: package ", " does not exist")?;
        // javac says the same of a misspelt `system.out`.
        build
            .source
            .contains(&format!("import {package}."))
            .then(|| not_available("package", package))
    }

    fn run_hint(&self, run: &FailedRun) -> Option<String> {
        if run.stderr.contains("java.lang.StackOverflowError") {
            return Some(DEEP_RECURSION.into());
        } else if !run.stderr.contains("java.util.NoSuchElementException")
            || !run.stderr.contains("java.util.Scanner.")
        {
            return None;
        }
        let opening = ["new", "Scanner", "(", "System", ".", "in"];
        Some(match texts(run.source, C_LIKE).windows(opening.len()).filter(|found| *found == opening).count() {
            0 | 1 => "A Scanner found no input left: the program reads more than there is, or makes its Scanner again.".into(),
            _ => "A Scanner found no input left. Either the program reads more than there is, or another Scanner on System.in read ahead: make one, and share it.".into(),
        })
    }

    fn is_library(&self, name: &str) -> bool {
        name.ends_with(".jar")
    }

    fn warm_up(&self, _version: &str, _sources: &[&str]) -> Option<&'static WarmUp> {
        Some(&COMPILER_ARCHIVE)
    }
}

/// javac's own classes, ready to map.
pub(super) static COMPILER_ARCHIVE: WarmUp = WarmUp {
    product: "javac.jsa",
    pays_from: 6,
    source_name: "Warm.java",
    // Varied enough to load most of the compiler.
    source: || {
        "import java.io.*; import java.util.*;\n\
         class Warm { static int[][] table = new int[2][2];\n\
         public static void main(String[] args) throws Exception {\n\
         List<Integer> list = new ArrayList<>(); list.sort((a, b) -> b - a);\n\
         BufferedReader in = new BufferedReader(new InputStreamReader(System.in));\n\
         for (int n : list) while (n-- > 0) System.out.println(n + in.readLine()); } }\n"
            .into()
    },
    command: |compile| {
        let mut command = compile.to_vec();
        command.insert(1, "-J-XX:ArchiveClassesAtExit=javac.jsa".into());
        command
    },
    delivery: Delivery::Shown("-J-XX:SharedArchiveFile={folder}/javac.jsa"),
};

fn is_reading(tokens: &[&str]) -> bool {
    match tokens {
        ["System" | "FileDescriptor", ".", "in" | "console"] | ["StdIn" | "IO", ".", _] => true,
        ["args", "[", index] => *index != "]",
        _ => false,
    }
}

/// Whether the name is that of a type in Java's library that solutions often use.
fn is_standard_type(name: &str) -> bool {
    const TYPES: &str = "String System Math Integer Long Double Float Short Byte Character Boolean \
        Object Number Void Thread Runnable Override SuppressWarnings Comparable Iterable Throwable \
        StringBuilder StringBuffer Scanner StringTokenizer Arrays Collections Collection Comparator \
        Iterator List ArrayList LinkedList Vector Stack Queue Deque ArrayDeque PriorityQueue Map \
        HashMap TreeMap LinkedHashMap Set HashSet TreeSet LinkedHashSet BitSet Random Objects \
        Optional Locale Date Calendar BufferedReader BufferedWriter InputStreamReader PrintWriter \
        OutputStreamWriter InputStream OutputStream PrintStream BufferedInputStream StreamTokenizer \
        BufferedOutputStream DataInputStream FileInputStream FileReader File Reader Writer \
        StringReader BigInteger BigDecimal Point Stream IntStream Collectors Function Pattern \
        Matcher Exception IOException RuntimeException NumberFormatException";
    is_among(name, TYPES)
}

#[derive(Default)]
struct Declarations<'a> {
    package: Vec<&'a str>,
    public_type: Option<&'a str>,
    top_level_types: Vec<&'a str>,
    all_types: BTreeSet<&'a str>,
    main_methods: Vec<MainMethod<'a>>,
}

struct MainMethod<'a> {
    /// The types around it, outermost first.
    owners: Vec<&'a str>,
    takes_strings: bool,
}

impl<'a> Declarations<'a> {
    fn read(tokens: &[&'a str]) -> Self {
        let mut found = Self::default();
        // For each open brace, the type that it began, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        for at in 0..tokens.len() {
            let follows_dot = at > 0 && tokens[at - 1] == ".";
            match &tokens[at..] {
                ["package", name @ ..] if scopes.is_empty() => found.package = dotted_name(name),
                ["public", ..] if scopes.is_empty() => is_public = true,
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                    if !follows_dot && is_identifier(name) =>
                {
                    declared = Some(*name);
                    found.all_types.insert(name);
                    if scopes.is_empty() {
                        found.top_level_types.push(name);
                    }
                    if std::mem::take(&mut is_public) && found.public_type.is_none() {
                        found.public_type = declared;
                    }
                }
                ["{", ..] => scopes.push(declared.take()),
                ["}", ..] => drop(scopes.pop()),
                ["void", "main", "(", parameters @ ..] => found.add_main(&scopes, parameters),
                _ => {}
            }
        }
        found
    }

    fn add_main(&mut self, scopes: &[Option<&'a str>], parameters: &[&str]) {
        if self.main_methods.len() == MOST_MAIN_METHODS || scopes.len() > MOST_NAME_PARTS {
            return;
        }
        let mut parameters = parameters.iter().take(MOST_NAME_PARTS).take_while(|&&t| t != ")");
        let takes_strings = parameters.any(|&token| token == "String");
        // One inside a method or an initialiser cannot be started.
        if let Some(owners) = scopes.iter().copied().collect() {
            self.main_methods.push(MainMethod { owners, takes_strings });
        }
    }

    /// The binary name of the likeliest class to start. Empty for a `main` outside any class.
    fn main_class(&self) -> Option<String> {
        let likeliest = self.main_methods.iter().min_by_key(|main| {
            let is = |name: Option<&str>| main.owners == name.as_slice();
            let is_nested = main.owners.len() > 1;
            (!is(None), !main.takes_strings, !is(self.public_type), !is(Some("Main")), is_nested)
        })?;
        if likeliest.owners.is_empty() {
            return Some(String::new());
        }
        let package: String = self.package.iter().flat_map(|part| [part, "."]).collect();
        Some(package + &likeliest.owners.join("$"))
    }
}

/// Adds the types that the file uses, other than those in `settled`, and the files they may be in.
fn read_uses<'a>(tokens: &[&'a str], mut settled: BTreeSet<&'a str>, outline: &mut Outline) {
    let (mut used, mut wildcards) = (BTreeSet::new(), BTreeSet::new());
    for (at, &token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| tokens[at]);
        if !is_identifier(token) || matches!(before, Some("." | "package")) {
            continue;
        }
        let chain = dotted_name(&tokens[at..]);
        let is_standard = matches!(token, "java" | "javax");
        match chain.iter().position(|part| part.starts_with(char::is_uppercase)) {
            Some(0) => drop(used.insert(token)),
            Some(end) if is_standard => drop(settled.insert(chain[end])),
            // Outside an import, `a.B` is as likely a field, but then there is no such file.
            Some(end) => {
                let path = format!("{}.java", chain[..=end].join("/"));
                outline.imports.insert(Import::of(Anchor::Root, path));
            }
            None if before == Some("import") && !is_standard => {
                wildcards.insert(chain.join("/"));
            }
            None => {}
        }
    }
    wildcards.retain(|folder| folder.len() <= LONGEST_PACKAGE);
    let in_wildcards = |name: &&str| {
        let folders = wildcards.iter().take(MOST_NAME_PARTS);
        let candidates = folders.map(|folder| format!("{folder}/{name}.java")).collect();
        Import { anchor: Anchor::Root, candidates }
    };
    if !wildcards.is_empty() {
        outline.imports.extend(used.difference(&settled).map(in_wildcards));
    }
    for &name in used.difference(&settled) {
        let names = if is_standard_type(name) { &mut outline.may_need } else { &mut outline.needs };
        names.push(name.into());
    }
}

/// The parts of the `a.b.C` that `tokens` start with.
fn dotted_name<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let Some((&first, rest)) = tokens.split_first() else { return Vec::new() };
    let rest = rest.chunks_exact(2).take_while(|pair| pair[0] == "." && is_identifier(pair[1]));
    std::iter::once(first).chain(rest.map(|pair| pair[1])).take(MOST_NAME_PARTS).collect()
}
