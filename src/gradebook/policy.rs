//! The rules that turn one student's work into a grade: weights, zero or empty, scale, kept cells.

use std::collections::BTreeMap;

use super::columns::Column;
use super::notes;
use super::roster::{ChosenColumn, number};
use super::work::{RosterMatch, StudentWork};
use crate::model::{Grade, SuiteGrade};
use crate::text::{points, rounded};

/// A student's grade, with the work that it came from.
#[derive(Clone)]
pub struct Row<'a> {
    pub work: StudentWork<'a>,
    pub grade: Grade,
    /// Whether the work gave a total. If not, the grade is empty or was kept from the sheet.
    pub is_fully_graded: bool,
}

pub struct GradingPolicy<'a> {
    columns: &'a [Column<'a>],
    sheet: Option<&'a ChosenColumn<'a>>,
    /// How many columns add to the total.
    weighted_count: usize,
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
        let weighted_count = columns.iter().filter(|column| column.weight > 0.0).count();
        Self { columns, sheet, weighted_count, weight_sum, scale }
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
        let mut notes = notes::about(&work, self.columns.len());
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
            suites: self.suite_grades(&work, work.doubt.is_none() && kept.is_none()),
            kept: kept.map(String::from),
            late: work.counted.values().any(|result| result.attempt.late),
            unlisted: matches!(work.roster_match, RosterMatch::Unlisted { .. }),
            notes,
        };
        Row { work, grade, is_fully_graded: earned.is_some() }
    }

    /// The weighted sum of the scores, unless a suite that adds to it has none.
    fn earned_total(&self, work: &StudentWork) -> Option<f64> {
        let weighted = work.counted.keys().filter(|&&index| self.columns[index].weight > 0.0);
        if work.doubt.is_some() && weighted.clone().count() < self.weighted_count {
            return None;
        }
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

    fn suite_grades(
        &self,
        work: &StudentWork,
        missing_is_zero: bool,
    ) -> BTreeMap<String, SuiteGrade> {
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
                None if missing_is_zero => (Some(0.0), Some(0.0)),
                None => (None, None),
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
