//! The headers of C and C++, and the standards of C++.

use super::hints::between;
use super::libraries::{Libraries, LibraryFailure, absent, is_misspelling};
use super::names::{is_among, stem};
use crate::model::Error;

const STANDARD_HEADERS: &str = "assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h \
    iso646.h limits.h locale.h math.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbit.h \
    stdbool.h stdckdint.h stddef.h stdint.h stdio.h stdlib.h string.h tgmath.h threads.h time.h \
    uchar.h wchar.h wctype.h alloca.h endian.h fcntl.h features.h malloc.h memory.h pthread.h \
    regex.h sched.h search.h strings.h unistd.h cxxabi.h immintrin.h x86intrin.h emmintrin.h \
    xmmintrin.h bits/stdc++.h bits/extc++.h ext/pb_ds/assoc_container.hpp \
    ext/pb_ds/tree_policy.hpp ext/rope algorithm any array atomic barrier bit bitset cassert \
    ccomplex cctype cerrno cfenv cfloat charconv chrono cinttypes climits clocale cmath codecvt \
    compare complex concepts condition_variable coroutine csetjmp csignal cstdarg cstdbool cstddef \
    cstdint cstdio cstdlib cstring ctgmath ctime cwchar cwctype deque exception execution expected \
    filesystem flat_map flat_set format forward_list fstream functional future generator \
    initializer_list iomanip ios iosfwd iostream istream iterator latch limits list locale map \
    mdspan memory memory_resource mutex new numbers numeric optional ostream print queue random \
    ranges ratio regex semaphore set shared_mutex source_location span spanstream sstream stack \
    stacktrace stdexcept stdfloat stop_token streambuf string string_view syncstream system_error \
    thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray \
    variant vector version";
const STANDARD_FOLDERS: &str = "bits sys ext tr1 tr2 experimental linux asm arpa netinet";
pub(super) const WINDOWS_HEADERS: &str =
    "conio.h windows.h stdafx.h pch.h tchar.h dos.h graphics.h intrin.h";

pub(super) const USUAL_STANDARD: &str = "-std=gnu++17";
/// C++20 and C++23, under the names that older compilers know too.
pub(super) const LATER_STANDARDS: [&str; 2] = ["-std=gnu++2a", "-std=gnu++2b"];
/// What solutions use of those, and compilers gained years later.
const LATE_NAMES: &str = "format print println zip enumerate adjacent pairwise chunk chunk_by \
    slide stride cartesian_product fold_left";
const NEWER_COMPILER: &str = "install a newer GCC, or name one as `tool` in grader.toml";

#[derive(Debug)]
pub(super) struct Headers;

impl Libraries for Headers {
    fn search_variable(&self) -> Option<&'static str> {
        Some("CPATH")
    }

    fn is_standard(&self, import: &str) -> bool {
        is_among(import, STANDARD_HEADERS) || is_in_standard_folder(import)
    }

    fn commands(&self, compile: &[String], _stated_dialect: Option<&str>) -> Vec<Vec<String>> {
        let mut commands = vec![compile.to_vec()];
        commands.extend(LATER_STANDARDS.map(|standard| in_standard(compile, standard)));
        // C has none of them.
        commands.dedup();
        commands
    }

    fn absent_from_build(&self, failure: &LibraryFailure) -> Option<Error> {
        let Some(header) = missing_header(failure.said) else {
            return late_name(failure.said)
                .map(|name| absent("standard name", name, NEWER_COMPILER));
        };
        if is_among(header, STANDARD_HEADERS) {
            return Some(absent("standard header", header, NEWER_COMPILER));
        }
        let is_mistake = failure.has_lost(header)
            || header.contains('\\')
            || is_in_standard_folder(header)
            || is_misspelling(header, STANDARD_HEADERS)
            || is_among(stem(header), STANDARD_HEADERS)
            || is_among(&format!("{}.h", stem(header)), STANDARD_HEADERS)
            || is_among(&header.to_lowercase(), WINDOWS_HEADERS);
        let remedy = "put its library in the repository (for a submodule, `git submodule update \
            --init`), install it, or name its folder as `include` in grader.toml's [language] table";
        (!is_mistake).then(|| absent("header", header, remedy))
    }
}

pub(super) fn in_standard(compile: &[String], standard: &str) -> Vec<String> {
    let changed =
        |word: &String| if word == USUAL_STANDARD { standard.into() } else { word.clone() };
    compile.iter().map(changed).collect()
}

fn is_in_standard_folder(header: &str) -> bool {
    header.split_once('/').is_some_and(|(folder, _)| is_among(folder, STANDARD_FOLDERS))
}

/// The header that GCC or clang says it cannot find.
pub(super) fn missing_header(said: &str) -> Option<&str> {
    between(said, "fatal error: ", ": No such file")
        .or_else(|| between(said, "fatal error: '", "' file not found"))
}

fn late_name(said: &str) -> Option<&str> {
    let names = said.lines().filter_map(|line| {
        between(line, "error: ‘", "’ is not a member of ‘std")
            .or_else(|| between(line, "error: no member named '", "' in namespace 'std"))
    });
    // GCC says where a name is, or since when, only if it has it.
    let is_known = |name: &str| {
        ["is defined in header", "is only available from"]
            .iter()
            .any(|note| said.contains(&format!("‘std::{name}’ {note}")))
    };
    names.into_iter().find(|name| is_among(name, LATE_NAMES) && !is_known(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_in_a_header_is_told_from_an_absent_library() {
        let is_absent = |header: &str| {
            let said = &format!("a.cpp:1:10: fatal error: {header}: No such file or directory");
            let failure = LibraryFailure { said, source: "", lost_imports: &["own.h".into()] };
            Headers.absent_from_build(&failure).is_some()
        };
        for header in ["atcoder/all", "gmp.h", "zlib.h", "boost/rational.hpp", "print"] {
            assert!(is_absent(header), "{header}");
        }
        for header in ["iostrem", "iostream.h", "stdio", "bits/std++.h", "conio.h", "own.h"] {
            assert!(!is_absent(header), "{header}");
        }
    }
}
