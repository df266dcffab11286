use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::language::Languages;
use crate::model::SlipKind::{self, *};

/// The line that each slip of this kind changes, as it becomes.
fn changed(language: &str, kind: SlipKind, source: &str) -> Vec<String> {
    let slips = Languages::builtin().get(language).unwrap().slips(source).unwrap();
    let lines: BTreeSet<&str> = source.lines().collect();
    let of_kind = slips.iter().filter(|slip| slip.kind == kind).map(|slip| slip.applied_to(source));
    of_kind
        .map(|mutant| mutant.lines().find(|line| !lines.contains(line)).unwrap().trim().into())
        .collect()
}

#[test]
fn comparisons_change_but_not_brackets_includes_comments_or_literals() {
    let source = "#include <map>\nmap<int, vector<int>> m; // a < b\nbool f() { return a < b && s != \"<\"; }\ncin >> a;";
    let expected =
        ["bool f() { return a <= b && s != \"<\"; }", "bool f() { return a < b && s == \"<\"; }"];
    assert_eq!(changed("cpp", Comparison, source), expected);
    assert_eq!(
        changed("rust", Comparison, "let v: Vec<u8> = f(0..n);"),
        ["let v: Vec<u8> = f(0..=n);"]
    );
}

#[test]
fn operators_change_only_between_two_values() {
    assert_eq!(changed("c", Operator, "int *p = -a + b;"), ["int *p = -a - b;"]);
    assert_eq!(changed("python", Operator, "x = not a // b"), ["x =  a // b", "x = not a * b"]);
    assert_eq!(changed("java", MinMax, "max = Math.max(max, x);"), ["max = Math.min(max, x);"]);
}

#[test]
fn constants_keep_their_form() {
    assert_eq!(changed("c", Constant, "x = 0LL;"), ["x = 1LL;"]);
    assert_eq!(
        changed("rust", Constant, "p.0 = 1_000u32;"),
        ["p.0 = 1001u32;", "p.0 = 999u32;", "p.0 = 500u32;"]
    );
    assert_eq!(changed("cpp", Constant, "x = 1e-9;"), ["x = 1e-4;", "x = 1e-8;"]);
    assert_eq!(changed("cpp", Constant, "x = 0x3f3f3f3f;"), ["x = 0x3f3f;"]);
}

#[test]
fn types_and_arrays_lose_room() {
    let narrowed = changed("cpp", NarrowerType, "long long f(long long a);\nx = 1LL * y;");
    assert_eq!(narrowed, ["int f(int a);", "x = 1 * y;"]);
    assert_eq!(changed("go", NarrowerType, "var sum int64"), ["var sum int32"]);
    assert_eq!(
        changed("c", SmallerArray, "int a[N], b[9];\nreturn a[i];\na[j] = 1;"),
        ["int a[N - 1], b[9];"]
    );
    assert_eq!(
        changed("java", SmallerArray, "int[] a = new int[n];"),
        ["int[] a = new int[n - 1];"]
    );
}

#[test]
fn statements_are_dropped_but_not_declarations_or_headers() {
    let c = "int main() {\nstd::vector<int> v;\nT x = 1;\nfor (i = 0; i < n; i++) s += i;\nif (s) return 1;\nreturn 0;\n}";
    assert_eq!(changed("cpp", DroppedStatement, c), ["for (i = 0; i < n; i++) ;", "if (s) ;"]);
    let python = "def f(a):\n  a.sort()\n  b = [\n    1,\n  ]\n  return b";
    assert_eq!(changed("python", DroppedStatement, python), ["pass"]);
    assert_eq!(
        changed("go", DroppedStatement, "func f() {\nx := 1\nvar y int\nx++ // one\n}"),
        ["// one"]
    );
    assert_eq!(
        changed("rust", DroppedStatement, "fn f() {\nlet x = 1;\nv.sort(); // up\n}"),
        ["; // up"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_has_slips_of_one_line(source in "(long |int |return |[a가01e<>=+*.;:#'\"(){}\\[\\] \n-]){0,40}") {
        for language in Languages::builtin().iter() {
            for slip in language.slips(&source).unwrap_or_default() {
                let mutant = slip.applied_to(&source);
                prop_assert_eq!(mutant.matches('\n').count(), source.matches('\n').count());
            }
        }
    }
}
