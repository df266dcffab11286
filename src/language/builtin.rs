//! The languages that need no configuration.

use super::{BUILD_SCRIPT, EXECUTABLE, Language};

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn list(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.into()).collect()
}

fn variables(text: &str) -> Vec<(String, String)> {
    let pairs = text.split_whitespace().filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| (name.into(), value.into())).collect()
}

fn row(id: &str, extensions: &str, tools: &str, install: &str) -> Language {
    Language {
        id: id.into(),
        extensions: words(extensions),
        tools: words(tools),
        version: words("--version"),
        run: words("{dir}/{binary}"),
        install: install.into(),
        ..Language::default()
    }
}

pub fn rows() -> Vec<Language> {
    let ready = Language { run: words("{dir}/{entry}"), ..row(EXECUTABLE, "", "", "") };
    let scripted = Language {
        // The sandbox refuses chmod, and what a build leaves is made executable anyway.
        compile: list(&["/bin/sh", "-c", "chmod() { :; }; [ ! -f build ] || . ./build"]),
        run: words("{dir}/run"),
        ..row(BUILD_SCRIPT, "", "", "")
    };
    vec![c(), cpp(), rust(), go(), java(), python(), pypy(), javascript(), ready, scripted]
}

/// Linked dynamically: many systems have no static libc, and the link is several times faster.
fn gnu_command(flags: &str, dialect: &str) -> Vec<String> {
    // Arrays past 2 GiB should meet the memory limit, not the linker.
    let model = if cfg!(target_arch = "x86_64") { "-mcmodel=medium" } else { "" };
    words(&format!(
        "{{tool}} {flags} -O2 -pipe {model} -DONLINE_JUDGE -DBOJ -fmax-errors=20 -I. \
         -o {{binary}} -x {dialect} {{sources}} -lm -pthread"
    ))
}

fn c() -> Language {
    Language {
        headers: words("h"),
        // GCC 14 made errors of these, which judges and older compilers accept.
        compile: gnu_command(
            "-std=gnu11 -Wno-error=implicit-function-declaration -Wno-error=implicit-int \
             -Wno-error=int-conversion -Wno-error=incompatible-pointer-types",
            "c",
        ),
        hello: "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n".into(),
        ..row("c", "c", "gcc cc clang", "a C compiler (Debian: gcc)")
    }
}

fn cpp() -> Language {
    Language {
        headers: words("h hpp hh hxx h++ inc tpp ipp"),
        compile: gnu_command("-std=gnu++17", "c++"),
        out_of_memory: list(&["std::bad_alloc"]),
        hello: "#include <iostream>\nint main() { std::cout << \"hello\\n\"; }\n".into(),
        ..row("cpp", "cpp cc cxx c++", "g++ c++ clang++", "a C++ compiler (Debian: g++)")
    }
}

fn rust() -> Language {
    Language {
        locate: words("--print sysroot"),
        compile: words(
            "{tool} --edition 2021 -O -C codegen-units=1 -C strip=debuginfo --cap-lints allow \
             --cfg ONLINE_JUDGE --crate-name solution -o {binary} {entry}",
        ),
        out_of_memory: list(&["memory allocation of"]),
        hello: "fn main() { println!(\"hello\"); }\n".into(),
        ..row("rust", "rs", "rustc", "Rust (rustup, or Debian: rustc)")
    }
}

fn go() -> Language {
    Language {
        locate: words("env GOROOT"),
        version: words("version"),
        env: variables(
            "GOROOT={home} GOCACHE={scratch}/.gocache GO111MODULE=off GOTOOLCHAIN=local \
             CGO_ENABLED=0 GOMAXPROCS=2",
        ),
        compile: words(
            "{tool} build -buildmode=exe -tags ONLINE_JUDGE -ldflags=-w -o {binary} {sources}",
        ),
        out_of_memory: list(&["runtime: out of memory", "cannot allocate memory"]),
        hello: "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(\"hello\") }\n".into(),
        ..row("go", "go", "go", "Go (Debian: golang-go)")
    }
}

fn java() -> Language {
    Language {
        locate: words("-J-XshowSettings:properties -J-version"),
        version: Vec::new(),
        paths: words("/etc/java*"),
        compile: words(
            "{tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss16m \
             -J-Xmx768m -encoding UTF-8 -proc:none -nowarn -Xmaxerrs 20 -d . {sources}",
        ),
        run: words(
            "{home}/bin/java -XX:+UseSerialGC -XX:-UsePerfData -XX:ActiveProcessorCount=2 -Xms24m \
             -Xmn16m -Xmx{heap_mib}m -Xss{stack_kib}k -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. \
             -DONLINE_JUDGE=1 -DBOJ=1 -cp {dir} {main_class}",
        ),
        out_of_memory: list(&["java.lang.OutOfMemoryError"]),
        hello: "class Main { public static void main(String[] a) { System.out.println(\"hello\"); } }\n"
            .into(),
        ..row("java", "java", "javac", "a JDK (Debian: default-jdk-headless)")
    }
}

fn python() -> Language {
    const SYNTAX_CHECK: &str = "import sys\nsys.tracebacklimit = 0\n\
        compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
    Language {
        locate: list(&[
            "-Ic",
            "import sys; print(sys.executable, sys.base_prefix, sys.prefix, sep='\\n')",
        ]),
        paths: words("/etc/python3* /etc/pypy3"),
        env: variables("PYTHONUTF8=1 PYTHONHASHSEED=0 OPENBLAS_NUM_THREADS=1"),
        compile: list(&["{tool}", "-ISc", SYNTAX_CHECK, "{entry}"]),
        run: words("{tool} -B -s {dir}/{entry}"),
        out_of_memory: list(&["MemoryError"]),
        hello: "print('hello')\n".into(),
        ..row("python", "py py3", "python3 python", "Python 3 (Debian: python3)")
    }
}

fn pypy() -> Language {
    let install = "PyPy 3 (Debian: pypy3)".into();
    Language { id: "pypy".into(), tools: words("pypy3 pypy"), install, ..python() }
}

fn javascript() -> Language {
    Language {
        locate: words("-p process.execPath"),
        env: variables("OPENSSL_CONF=/dev/null"),
        compile: words("{tool} --check {entry}"),
        run: words("{tool} --stack-size={stack_kib} --max-old-space-size={heap_mib} {dir}/{entry}"),
        out_of_memory: list(&["heap out of memory", "Array buffer allocation failed"]),
        hello: "console.log('hello');\n".into(),
        ..row("javascript", "js mjs cjs", "node nodejs", "Node.js (Debian: nodejs)")
    }
}
