//! Times as `2026-03-09-21-05-00`, which sorts as text.

use crate::discover::words::words;

/// Each month in English, Dutch, French, German, Portuguese and Spanish.
const MONTHS: [&str; 12] = [
    "january januari janvier januar janeiro enero",
    "february februari février februar fevereiro febrero",
    "march maart mrt mars märz mrz março marzo",
    "april avril abril",
    "may mei mai maio mayo",
    "june juni juin junho junio",
    "july juli juillet julho julio",
    "august augustus août agosto",
    "september septembre setembro septiembre",
    "october oktober octobre outubro octubre",
    "november novembre novembro noviembre",
    "december décembre dezember dezembro diciembre",
];

/// The stamp of a date written for people: `Mar 9, 2026 905 PM`, `9 mars 2026 21 h 05`,
/// `2026년 3월 9일 오후 905`. None unless it reads one way only.
pub fn of_local_date(text: &str) -> Option<String> {
    let words = words(text);
    let numbers: Vec<u64> = words.iter().filter_map(|word| word.number).collect();
    let months: Vec<u64> = words.iter().filter_map(|word| month_named(&word.text)).collect();
    let (year, month, day, time) = match (&months[..], &numbers[..]) {
        (&[month], &[day, year, ref time @ ..]) if year > 31 => (year, month, day, time),
        (&[month], &[year, day, ref time @ ..]) => (year, month, day, time),
        ([], &[year, month, day, ref time @ ..]) if year > 31 => (year, month, day, time),
        // Day and month come in either order.
        ([], &[a, b, year, ref time @ ..]) if a == b || a.max(b) > 12 => {
            (year, a.min(b), a.max(b), time)
        }
        _ => return None,
    };
    let (hour, minute, second) = match *time {
        [joined] => (joined / 100, joined % 100, 0),
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let mut number_places = (0..words.len()).filter(|&at| words[at].number.is_some());
    let date_end = number_places.nth(numbers.len() - time.len() - 1)?;
    let around_time = words[date_end..].iter().filter(|word| word.number.is_none());
    let half_of_day: String = around_time.map(|word| word.text.as_str()).collect();
    let hour = match half_of_day.trim_start_matches(['일', '日']) {
        "" | "h" => hour,
        "am" | "오전" | "上午" | "午前" if hour <= 12 => hour % 12,
        "pm" | "오후" | "下午" | "午後" if hour <= 12 => hour % 12 + 12,
        _ => return None,
    };
    formatted([year, month, day, hour, minute, second])
}

/// The stamp, in UTC, of a time as Ruby writes it: `2026-03-09 21:05:00.123 -08:00`.
pub fn of_ruby_time(text: &str) -> Option<String> {
    let numbers = |text: &str| Vec::from_iter(words(text).iter().filter_map(|word| word.number));
    let (local, zone) = text.split_at_checked("2026-03-09 21:05:00".len())?;
    let parts: [u64; 6] = numbers(local).try_into().ok()?;
    formatted(parts)?;
    let [mut year, mut month, mut day, hour, minute, second] = parts;
    let offset = match numbers(zone.split_once(['+', '-']).map_or("", |(_, rest)| rest))[..] {
        [] => 0,
        [hours @ ..24, minutes @ ..60] => hours * 60 + minutes,
        _ => return None,
    };
    const DAY: u64 = 24 * 60;
    // Counted from the start of the day before, so that it is never negative.
    let local = DAY + hour * 60 + minute;
    let minutes = if zone.contains('-') { local + offset } else { local - offset };
    day = day + minutes / DAY - 1;
    if day == 0 {
        (year, month) = if month == 1 { (year - 1, 12) } else { (year, month - 1) };
        day = days_in(year, month);
    } else if day > days_in(year, month) {
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
        day = 1;
    }
    formatted([year, month, day, minutes % DAY / 60, minutes % 60, second])
}

/// The one month whose name is, or is shortened to, this word.
fn month_named(word: &str) -> Option<u64> {
    if word.len() < 3 {
        return None;
    }
    let fits = |names: &str| names.split(' ').any(|name| name.starts_with(word));
    let mut months = (1..).zip(MONTHS).filter(|(_, names)| fits(names));
    match (months.next(), months.next()) {
        (Some((month, _)), None) => Some(month),
        _ => None,
    }
}

fn days_in(year: u64, month: u64) -> u64 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u64::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn formatted([year, month, day, hour, minute, second]: [u64; 6]) -> Option<String> {
    let is_date = (1000..10_000).contains(&year)
        && (1..=12).contains(&month)
        && (1..=days_in(year, month)).contains(&day);
    let is_time = hour < 24 && minute < 60 && second < 60;
    (is_date && is_time)
        .then(|| format!("{year}-{month:02}-{day:02}-{hour:02}-{minute:02}-{second:02}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn local_dates_are_read_only_when_certain() {
        for date in [
            "Mar 19, 2026 905 PM",
            "19 March 2026 9_05 p.m.",
            "19 mars 2026 21 h 05",
            "19 de marzo de 2026 2105",
            "19 mrt. 2026 2105",
            "19-03-2026 2105",
            "2026년 3월 19일 오후 905",
        ] {
            assert_eq!(of_local_date(date).as_deref(), Some("2026-03-19-21-05-00"), "{date}");
        }
        assert_eq!(of_local_date("Mar 9, 2026 1205 AM").unwrap(), "2026-03-09-00-05-00");
        assert_eq!(of_local_date("Mar 9, 2026 1205 PM").unwrap(), "2026-03-09-12-05-00");
        for date in
            ["09-03-2026 905", "9 marras 2026 905", "Mar 9, 2026 905 xx", "Feb 30, 2026 905 AM", ""]
        {
            assert_eq!(of_local_date(date), None, "{date}");
        }
    }

    #[test]
    fn ruby_times_are_brought_to_one_zone() {
        for (time, stamp) in [
            ("2026-03-09 21:05:07.123456000 Z", "2026-03-09-21-05-07"),
            ("2025-12-31 21:05:00.5 -08:00", "2026-01-01-05-05-00"),
            ("2028-03-01 01:00:00 +05:30", "2028-02-29-19-30-00"),
        ] {
            assert_eq!(of_ruby_time(time).as_deref(), Some(stamp));
        }
        assert_eq!(of_ruby_time("some time last Tuesday"), None);
    }
}
