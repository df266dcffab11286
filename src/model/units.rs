//! Times and sizes as people write them.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{self, Deserialize, Deserializer};

/// `2s`, `500ms`, or a bare number of seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seconds(pub Duration);

/// `128MiB`, `1GiB`, `64KiB`. Judges write MB for MiB, so the two mean the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ByteSize(pub u64);

impl ByteSize {
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }
}

fn split_quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    Some((text[..digits].parse().ok()?, text[digits..].trim().to_ascii_lowercase()))
}

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const DAY: f64 = 86_400.0;
        let seconds = split_quantity(text).and_then(|(number, unit)| match unit.as_str() {
            "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(number),
            "ms" => Some(number / 1000.0),
            "m" | "min" => Some(number * 60.0),
            _ => None,
        });
        match seconds {
            Some(seconds) if seconds <= DAY => Ok(Self(Duration::from_secs_f64(seconds))),
            Some(_) => Err(format!("`{text}` is longer than a day")),
            None => Err(format!("`{text}` is not a time such as \"2s\" or \"500ms\"")),
        }
    }
}

impl FromStr for ByteSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const TEBIBYTE: f64 = (1u64 << 40) as f64;
        let bytes = split_quantity(text).and_then(|(number, unit)| {
            let shift = match unit.as_str() {
                "" if number == 0.0 => 0,
                "b" => 0,
                "k" | "kb" | "kib" => 10,
                "m" | "mb" | "mib" => 20,
                "g" | "gb" | "gib" => 30,
                _ => return None,
            };
            Some(number * f64::from(1 << shift))
        });
        match bytes {
            Some(bytes) if bytes <= TEBIBYTE => Ok(Self(bytes as u64)),
            Some(_) => Err(format!("`{text}` is more than 1024GiB")),
            None => Err(format!("`{text}` is not a size with a unit, such as \"128MiB\"")),
        }
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.as_millis() {
            millis @ ..1000 => write!(f, "{millis} ms"),
            millis => write!(f, "{} s", (millis as f64 / 10.0).round() / 100.0),
        }
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
        let (shift, unit) = units.into_iter().find(|(s, _)| self.0 >> s > 0).unwrap_or((0, "B"));
        write!(f, "{} {unit}", (self.0 as f64 / f64::from(1 << shift) * 10.0).round() / 10.0)
    }
}

/// Reads a string or a bare number through `FromStr`, so both get the same messages.
struct Quantity<T>(&'static str, PhantomData<T>);

impl<T: FromStr<Err = String>> de::Visitor<'_> for Quantity<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Quantity("a time such as \"2s\"", PhantomData))
    }
}

impl<'de> Deserialize<'de> for ByteSize {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Quantity("a size such as \"128MiB\"", PhantomData))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_take_units_or_mean_seconds() {
        for (text, millis) in [("2s", 2000), ("500ms", 500), ("1.5", 1500), (" 2 S ", 2000)] {
            assert_eq!(text.parse(), Ok(Seconds(Duration::from_millis(millis))), "{text}");
        }
        for text in ["", "-1", "fast", "2x", "1e9", "nan", "99999999"] {
            assert!(text.parse::<Seconds>().is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_need_a_unit() {
        for (text, mib) in [("128MiB", 128), ("128 MB", 128), ("1g", 1024), ("2048KiB", 2)] {
            assert_eq!(text.parse(), Ok(ByteSize::mib(mib)), "{text}");
        }
        for text in ["128", "MiB", "-1MiB", "99999GiB"] {
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
        }
    }

    #[test]
    fn quantities_print_in_the_nearest_unit() {
        assert_eq!(ByteSize(1536 << 10).to_string(), "1.5 MiB");
        assert_eq!(Seconds(Duration::from_millis(250)).to_string(), "250 ms");
        assert_eq!(Seconds(Duration::from_millis(2000)).to_string(), "2 s");
    }
}
