//! Every format that the grader can tell, and the reader of each that it can read.

use super::manifest::find;
use super::{case_extras, classroom, cms, exported, icpc, ostep, polygon, sinol};
use crate::model::{Result, Suite};
use crate::suite::demand::Demand;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::tree::Tree;

pub struct SuiteFormat {
    /// Completes "this belongs to ...".
    pub name: &'static str,
    pub detect: Detector,
    /// A format without a reader is refused.
    pub read: Option<FormatReader>,
    /// Where it usually has its inputs. Only for a package that a `suite.toml` may restate.
    pub data_folder: Option<&'static str>,
}

/// Finds the file that gives a format away.
#[derive(Clone, Copy)]
pub enum Detector {
    /// One that makes the given folder the top of a suite.
    Manifest(fn(&Tree, &str) -> Option<String>),
    /// One that may lie anywhere among the cases.
    CaseFile(fn(&Tree) -> Option<String>),
}

pub type FormatReader = fn(&mut Suite, Programs, &Settings, Demand) -> Result<()>;

const fn by_manifest(name: &'static str, detect: fn(&Tree, &str) -> Option<String>) -> SuiteFormat {
    SuiteFormat { name, detect: Detector::Manifest(detect), read: None, data_folder: None }
}

const fn by_case_file(name: &'static str, detect: fn(&Tree) -> Option<String>) -> SuiteFormat {
    SuiteFormat { name, detect: Detector::CaseFile(detect), read: None, data_folder: None }
}

/// The earlier wins where a folder has the files of several.
pub static FORMATS: &[SuiteFormat] = &[
    SuiteFormat {
        read: Some(exported::read),
        ..by_manifest("an exported suite", exported::detect)
    },
    SuiteFormat { read: Some(icpc::read), ..by_manifest("an ICPC package", icpc::detect) },
    by_manifest("a PCMS problem", |tree, top| {
        find(tree, top, &[polygon::FILE_NAME], &["judging script verifier"])
    }),
    SuiteFormat {
        read: Some(polygon::read),
        data_folder: Some("tests"),
        ..by_manifest("a Polygon package", polygon::detect)
    },
    by_manifest("a CMS communication task", cms::detect_communication),
    by_manifest("a CMS output-only task", cms::detect_output_only),
    SuiteFormat {
        read: Some(cms::read),
        data_folder: Some("input"),
        ..by_manifest("a CMS task", cms::detect)
    },
    by_manifest("a DMOJ problem", |tree, top| {
        find(tree, top, &["init.yml"], &["test_cases", "/archive", "/checker", "/custom_judge"])
    }),
    by_manifest("a Library Checker problem", |tree, top| {
        find(tree, top, &["info.toml"], &["timelimit"])
    }),
    by_manifest("a UOJ problem", |tree, top| {
        let signs = ["n_tests", "use_builtin_judger", "use_builtin_checker"];
        find(tree, top, &["problem.conf"], &signs)
    }),
    SuiteFormat {
        read: Some(sinol::read),
        data_folder: Some("in"),
        ..by_manifest("a sinol package", sinol::detect)
    },
    by_manifest("a Luogu problem", |tree, top| {
        find(tree, top, &["config.yml"], &["timelimit memorylimit", "timelimit score", "subtaskid"])
    }),
    by_manifest("a Hydro problem", |tree, top| {
        let signs = ["/time /memory", "/subtasks", "/checker_type", "/interactor", "/cases input"];
        find(tree, top, &["testdata/config.yaml", "config.yaml"], &signs)
    }),
    by_manifest("a SYZOJ problem", |tree, top| {
        find(tree, top, &["data.yml"], &["/subtasks cases", "/inputfile /outputfile"])
    }),
    by_manifest("a QDUOJ problem", |tree, top| {
        find(tree, top, &["problem.json"], &["test_case_score", "display_id", "spj"])
    }),
    by_manifest("a TPS task", |tree, top| {
        find(tree, top, &["problem.json"], &["time_limit", "has_checker", "has_grader"])
    }),
    by_manifest("a DOMjudge problem without a problem.yaml", |tree, top| {
        let signs = ["timelimit", "probid", "name", "short-name", "special_compare", "special_run"];
        find(tree, top, &["domjudge-problem.ini"], &signs)
    }),
    SuiteFormat {
        read: Some(classroom::read),
        ..by_manifest("a GitHub Classroom assignment", classroom::detect)
    },
    by_manifest("a GitHub Classroom workflow without an autograding.json", |tree, top| {
        find(tree, top, &[".github/workflows/classroom.yml"], &["test-name"])
    }),
    by_manifest("a VPL activity", |tree, top| find(tree, top, &["vpl_evaluate.cases"], &["case"])),
    by_manifest("a Submitty assignment", |tree, top| {
        let signs = ["testcases title", "testcases command", "testcases validation"];
        find(tree, top, &["config.json", "config/config.json"], &signs)
    }),
    by_manifest("a check50 problem", |tree, top| {
        find(tree, top, &[".cs50.yml", ".cs50.yaml"], &["check50"])
    }),
    SuiteFormat { read: Some(ostep::read), ..by_manifest(ostep::NAME, ostep::detect) },
    SuiteFormat { read: Some(ostep::read), ..by_case_file(ostep::NAME, case_extras::command) },
    by_case_file("cases with exit statuses in `.rc` files", case_extras::status),
    by_case_file("Gradescope-style cases with scripts of their own", case_extras::script),
    by_case_file("cases with command-line arguments", case_extras::arguments),
    by_case_file("an ICPC package without a problem.yaml", case_extras::included_code),
];
