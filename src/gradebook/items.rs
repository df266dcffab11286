//! Each extension, penalty and adjustment, in words that a student may read.

use super::lateness::Lateness;
use super::tally::{GradeTally, SuiteTally};
use super::work::StudentWork;
use crate::model::{Adjustment, Amount, GradeItem, GradeItemKind, Policy, SetScore, WrittenTime};
use crate::text::{counted, points, rounded};

/// `scale` takes the tally's total to the sheet's.
pub fn of(work: &StudentWork, tally: &GradeTally, policy: &Policy, scale: f64) -> Vec<GradeItem> {
    let words = ItemWording { tally, policy, scale };
    let mut items = Vec::new();
    let has_own_deadline = work.adjustments_of(None).any(|row| row.due.is_some());
    if let (Some(WrittenTime::Known(site)), Some(due)) = (&work.site_times.extension, policy.due)
        && !has_own_deadline
        && *site.seconds_after(due).start() > 0
    {
        let (effect, reason) =
            (format!("extension to {site}"), "granted on the course site".into());
        items.push(GradeItem { kind: GradeItemKind::Extension, suite: None, effect, reason });
    }
    items.extend(work.adjustments.iter().filter_map(|row| of_times(row)));
    items.extend(words.penalties());
    items.extend(work.adjustments.iter().filter_map(|row| words.of_points(row)));
    items
}

fn of_times(row: &Adjustment) -> Option<GradeItem> {
    let shown = |time: &WrittenTime| match time {
        WrittenTime::Known(moment) => moment.to_string(),
        WrittenTime::Unclear(text) => text.clone(),
    };
    let effects = [
        row.due.as_ref().map(|time| format!("extension to {}", shown(time))),
        row.submitted.as_ref().map(|time| format!("taken as handed in at {}", shown(time))),
    ];
    let kind = if row.due.is_some() { GradeItemKind::Extension } else { GradeItemKind::Adjustment };
    of_row(row, kind, effects)
}

fn of_row(
    row: &Adjustment,
    kind: GradeItemKind,
    effects: [Option<String>; 2],
) -> Option<GradeItem> {
    let effect = effects.into_iter().flatten().reduce(|first, next| format!("{first}, {next}"))?;
    Some(GradeItem { kind, suite: row.suite.clone(), effect, reason: row.reason.clone() })
}

struct ItemWording<'a> {
    tally: &'a GradeTally<'a>,
    policy: &'a Policy,
    scale: f64,
}

impl ItemWording<'_> {
    /// One item if all of the work came at one time, and otherwise one for each late suite.
    fn penalties(&self) -> Vec<GradeItem> {
        let lateness = |suite: &SuiteTally| suite.timing.as_ref()?.lateness();
        let attempted = || self.tally.suites.iter().filter(|suite| suite.timing.is_some());
        let item = |suite: Option<&str>, amount: String, late| GradeItem {
            kind: GradeItemKind::Penalty,
            suite: suite.map(String::from),
            effect: format!("late penalty of {amount}"),
            reason: self.why_late(late),
        };
        if let Some(late) = attempted().next().and_then(lateness)
            && attempted().all(|suite| lateness(suite) == Some(late))
        {
            let penalty = self.tally.penalty();
            let whole = || item(None, self.in_total(points(penalty), penalty), late);
            return Vec::from_iter((rounded(penalty) > 0.0).then(whole));
        }
        let of_suite = |suite: &SuiteTally| {
            let amount = format!("{} of {}", points(suite.penalty), points(suite.max_score));
            Some(item(Some(suite.column.suite), amount, lateness(suite)?))
        };
        attempted().filter(|suite| rounded(suite.penalty) > 0.0).filter_map(of_suite).collect()
    }

    fn why_late(&self, Lateness { days, handed_in, due }: Lateness) -> String {
        let rule = self.policy.late.map_or(String::new(), |rule| match rule.last_day {
            Some(last) if days > last => {
                format!(", past the limit of {}", counted(last as usize, "day"))
            }
            _ => format!(", at {} a day", rule.per_day),
        });
        format!("handed in {handed_in}, due {due}: {} late{rule}", counted(days as usize, "day"))
    }

    fn of_points(&self, row: &Adjustment) -> Option<GradeItem> {
        let mut suites = self.tally.suites.iter();
        let suite = suites.find(|suite| Some(suite.column.suite) == row.suite.as_deref());
        let full = suite.map_or(self.tally.full, |suite| suite.max_score);
        let shown = |amount: Amount| {
            let value = amount.of(full).abs();
            let share = match amount {
                Amount::Points(_) => points(value),
                Amount::Percent(percent) => format!("{}%, or {}", percent.abs(), points(value)),
            };
            if suite.is_some() {
                format!("{share} of {}", points(full))
            } else {
                self.in_total(share, value)
            }
        };
        let what = if row.suite.is_some() { "score" } else { "total" };
        let set = row.set.map(|set| match set {
            SetScore::To(amount) => format!("{what} set to {}", shown(amount)),
            SetScore::Excused => "excused".into(),
        });
        let add = row.add.map(|amount| {
            format!("adjusted by {}{}", if amount.is_negative() { '-' } else { '+' }, shown(amount))
        });
        of_row(row, GradeItemKind::Adjustment, [set, add])
    }

    /// `shown`, which stands for `value`, as a part of the total and of the sheet's maximum.
    fn in_total(&self, shown: String, value: f64) -> String {
        let own = format!("{shown} of {}", points(self.tally.full));
        if self.scale == 1.0 {
            return own;
        }
        let (scaled, maximum) = (points(value * self.scale), points(self.tally.full * self.scale));
        format!("{own}, which is {scaled} of {maximum}")
    }
}
