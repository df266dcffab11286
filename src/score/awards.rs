//! Holds the points that a checker gave against what its case may have.

use super::needed::path_to;
use super::tree::rounded;
use crate::model::{Award, CheckerPoints, Suite, Verdict};

/// The award that counts for this case. The error is why it cannot be right, which is a judge error.
pub fn checked_award(
    suite: &Suite,
    index: usize,
    verdict: Verdict,
    award: Option<Award>,
) -> Result<Option<Award>, String> {
    let Some((group, _)) = path_to(&suite.scoring, index).last() else { return Ok(award) };
    let worth = group.worth;
    if verdict != Verdict::Accepted {
        if award.is_some() && worth.is_strict {
            return Err("the checker wrote a score for an output that it rejected".into());
        }
        return Ok(award.filter(|award| award.amount() == 0.0));
    }
    let (points, most) = match (worth.checker_points, award) {
        (CheckerPoints::Unbounded, None | Some(Award::Share(_))) => {
            return Err("the checker wrote no score.txt, which this case needs".into());
        }
        (CheckerPoints::Ignored, Some(_)) if worth.is_strict => {
            return Err("the checker wrote a score for a case of a pass-fail group".into());
        }
        (CheckerPoints::Free | CheckerPoints::Ignored, _) => return Ok(award),
        (_, Some(Award::Points(points))) if points < 0.0 => {
            return Err(format!("the checker gave {points} points, which is below 0"));
        }
        (CheckerPoints::Bounded, Some(Award::Points(points))) => (points, worth.accepted),
        (CheckerPoints::OutOf(most), Some(Award::Points(points))) => (points, most),
        _ => return Ok(award),
    };
    if most > 0.0 && rounded(points) > rounded(most) {
        let most = rounded(most);
        return Err(format!("the checker gave {points} points, but the case has {most} to give"));
    }
    Ok(award)
}
