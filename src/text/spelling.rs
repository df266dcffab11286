/// "did you mean `x`?" for the choice nearest to `word`, unless none is near.
pub fn did_you_mean<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let word = word.to_lowercase();
    let likeness = |choice: &str| {
        let choice = choice.to_lowercase();
        strsim::jaro_winkler(&word, &choice)
            .max(strsim::normalized_damerau_levenshtein(&word, &choice))
    };
    let scored = choices.into_iter().map(|choice| (likeness(choice), choice));
    let (score, nearest) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.65).then(|| format!("did you mean `{nearest}`?"))
}
