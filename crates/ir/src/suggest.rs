/// The candidate that `typed` most likely meant, if any is close. Letter case does not count.
pub fn suggest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // No name is this long, and the distance takes quadratic time.
    if typed.len() > 64 {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(typed.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        // Swapped letters are likelier than a stray one.
        .min_by_key(|&(distance, candidate)| (distance, candidate.len() != typed.len()))
        .map(|(_, candidate)| candidate)
}
