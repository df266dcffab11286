//! Autolab: `{email}_{version}_{file}`.

use super::upload::{Upload, student};
use crate::model::Site;
use crate::text::is_number;

pub fn read(name: &str) -> Option<Upload> {
    // A domain holds no `_`, though what comes before the `@` may.
    let (before, after) = name.split_once('@')?;
    let (domain, rest) = after.split_once('_')?;
    let (user, version, original) = match rest.split_once('_')? {
        (version, original) if is_number(version) => (before, version, original),
        // Autolab counts fields from the end, so `my_sum.py` becomes `{version}_{email}_my_sum.py`.
        _ => before.split_once('_').map(|(version, user)| (user, version, rest))?,
    };
    let email = format!("{user}@{domain}");
    if user.is_empty() || original.is_empty() || !domain.contains('.') || email.contains(' ') {
        return None;
    }
    let stamp = format!("v{:010}", version.parse::<u32>().ok()?);
    let upload = Upload::new(student(&email, Some(&email), Site::Autolab), original);
    Some(Upload { attempt: stamp.clone(), stamp: Some(stamp), ..upload })
}
