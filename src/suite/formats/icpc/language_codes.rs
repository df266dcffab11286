//! The format's codes for languages.

/// Our id for one of the format's language codes. Most are the same.
pub fn language_id(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        other => other,
    }
}
