/// The candidate that `typed` most likely meant, if any is close. Letter case does not count.
pub fn suggest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    kennel_ir::suggest(typed, candidates)
}

/// The hint that names what [`suggest`] finds.
pub fn did_you_mean<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    suggest(typed, candidates).map(|meant| format!("did you mean `{meant}`?"))
}
