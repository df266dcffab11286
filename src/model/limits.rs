use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{ByteSize, Seconds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time of the whole process tree.
    pub time: Duration,
    pub memory: ByteSize,
    pub output: ByteSize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: ByteSize::mib(256), output: ByteSize::mib(64) }
    }
}

/// Extra room for a slower or larger language: `[allowance.python]` in either settings file.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allowance {
    #[serde(deserialize_with = "factor")]
    pub time_factor: f64,
    pub extra_time: Seconds,
    #[serde(deserialize_with = "factor")]
    pub memory_factor: f64,
    pub extra_memory: ByteSize,
}

/// By language id.
pub type Allowances = BTreeMap<String, Allowance>;

impl Default for Allowance {
    fn default() -> Self {
        let (extra_time, extra_memory) = Default::default();
        Self { time_factor: 1.0, extra_time, memory_factor: 1.0, extra_memory }
    }
}

impl Allowance {
    pub fn apply(&self, base: Limits) -> Limits {
        let memory = (base.memory.0 as f64 * self.memory_factor) as u64 + self.extra_memory.0;
        Limits {
            time: base.time.mul_f64(self.time_factor) + self.extra_time.0,
            memory: ByteSize(memory),
            output: base.output,
        }
    }
}

fn factor<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        factor if factor > 0.0 && factor <= 1000.0 => Ok(factor),
        factor => {
            Err(de::Error::custom(format!("a factor is above 0 and at most 1000, not {factor}")))
        }
    }
}

/// How strongly programs are contained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SandboxLevel {
    None,
    Landlock,
    Namespaces,
}

impl fmt::Display for SandboxLevel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Landlock => "landlock",
            Self::Namespaces => "namespaces",
        })
    }
}
