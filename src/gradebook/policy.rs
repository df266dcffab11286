//! The rules that turn one student's work into a grade: weights, zero or empty, scale, kept cells.

use std::collections::BTreeMap;

use super::columns::Column;
use super::concern::Concern;
use super::roster::{ChosenColumn, number};
use super::work::{RosterMatch, StudentWork};
use super::{attention, notes};
use crate::model::{Attention, Grade, SuiteGrade};
use crate::text::{points, rounded};

/// A student's grade, with the work that it came from.
#[derive(Clone)]
pub struct Row<'a> {
    pub work: StudentWork<'a>,
    pub grade: Grade,
    pub attention: Vec<Attention>,
    /// Whether the work gave a total. If not, the grade is empty or was kept from the sheet.
    pub is_fully_graded: bool,
}

pub struct GradingPolicy<'a> {
    columns: &'a [Column<'a>],
    sheet: Option<&'a ChosenColumn<'a>>,
    /// The indexes of the columns that add to the total.
    weighted: Vec<usize>,
    weight_sum: f64,
    /// The factor that takes a total to the sheet's maximum.
    scale: f64,
}

impl<'a> GradingPolicy<'a> {
    pub fn new(columns: &'a [Column<'a>], sheet: Option<&'a ChosenColumn<'a>>) -> Self {
        let weight_sum: f64 = columns.iter().map(|column| column.weight).sum();
        let scale = match sheet.and_then(|sheet| sheet.maximum) {
            Some(maximum) if weight_sum > 0.0 => maximum / weight_sum,
            _ => 1.0,
        };
        let weighted = (0..columns.len()).filter(|&index| columns[index].weight > 0.0).collect();
        Self { columns, sheet, weighted, weight_sum, scale }
    }

    pub fn max_total(&self) -> f64 {
        self.scaled(self.weight_sum)
    }

    /// Says that totals were scaled, if they were.
    pub fn scaling_notice(&self) -> Option<String> {
        let path = self.sheet.filter(|_| self.scale != 1.0)?.path.display();
        let (from, to) = (points(self.weight_sum), points(self.max_total()));
        Some(format!("totals out of {from} were scaled to the {to} points of {path}"))
    }

    pub fn grade<'w>(&self, work: StudentWork<'w>) -> Row<'w> {
        let earned = self.earned_total(&work);
        let kept = self.kept_cell(&work, earned);
        let attention = attention::of_student(&work, self.columns);
        let mut notes = notes::about(&work, &attention, self.columns);
        let mut total = earned.map(|earned| self.scaled(earned));
        if let Some(cell) = kept {
            total = number(cell).map(rounded);
            notes.push(format!("the sheet's {cell} was kept"));
        }
        let grade = Grade {
            name: work.name().into(),
            id: work.id().map(String::from),
            total,
            max_total: self.max_total(),
            suites: self.suite_grades(&work, kept.is_some()),
            kept: kept.map(String::from),
            late: work.counted.values().any(|result| result.attempt.late),
            unlisted: matches!(work.roster_match, RosterMatch::Unlisted),
            notes,
        };
        Row { work, grade, attention, is_fully_graded: earned.is_some() }
    }

    /// The weighted sum of the scores, unless a suite that adds to it has none.
    fn earned_total(&self, work: &StudentWork) -> Option<f64> {
        let is_empty = |index: &usize| {
            !work.counted.contains_key(index) && work.withholds_zero(self.columns[*index].suite)
        };
        // Checked first, since a repository may have as many suites as files.
        let has_doubts = work.concerns.iter().any(Concern::withholds_zero);
        if has_doubts && self.weighted.iter().any(is_empty) {
            return None;
        }
        let weighted = work.counted.keys().filter(|&&index| self.columns[index].weight > 0.0);
        weighted.map(|&index| self.weighted_score(work, index)).sum()
    }

    /// What the attempt that counts for a column adds to the total.
    fn weighted_score(&self, work: &StudentWork, index: usize) -> Option<f64> {
        let result = work.counted[&index];
        let score = result.score?;
        if result.max_score > 0.0 {
            return Some(score / result.max_score * self.columns[index].weight);
        }
        // A score with no maximum is no share of a weight, and must not pass for zero.
        if score == 0.0 { Some(0.0) } else { None }
    }

    /// The student's filled cell in the sheet, if this run must not replace it.
    fn kept_cell(&self, work: &StudentWork, earned: Option<f64>) -> Option<&'a str> {
        let cell = self.sheet?.cell(work.roster_position()?);
        // Someone who handed in nothing may have been graded some other way.
        let stays = cell.eq_ignore_ascii_case("EX") || earned.is_none() || !work.handed_in();
        if stays && !cell.is_empty() { Some(cell) } else { None }
    }

    fn suite_grades(&self, work: &StudentWork, is_kept: bool) -> BTreeMap<String, SuiteGrade> {
        // A repository may have as many suites as files, and no file owes the others' suites.
        let owed: Vec<usize> = if work.is_person {
            (0..self.columns.len()).collect()
        } else {
            work.counted.keys().copied().collect()
        };
        let mut grades = BTreeMap::new();
        for index in owed {
            let column = &self.columns[index];
            let (score, weighted) = match work.counted.get(&index) {
                Some(result) => (result.score, self.weighted_score(work, index)),
                None if is_kept || work.withholds_zero(column.suite) => (None, None),
                None => (Some(0.0), Some(0.0)),
            };
            let grade = SuiteGrade {
                score: score.map(rounded),
                max_score: rounded(column.max_score),
                weighted: weighted.map(|weighted| self.scaled(weighted)),
                weight: self.weight(column),
            };
            grades.insert(column.suite.to_owned(), grade);
        }
        grades
    }

    /// What a full score in `column` adds to the final total.
    pub fn weight(&self, column: &Column) -> f64 {
        self.scaled(column.weight)
    }

    fn scaled(&self, value: f64) -> f64 {
        rounded(value * self.scale)
    }
}
