//! Work that is shared among threads, where there are any.

/// `work` for each item, with the results in order.
pub(crate) fn map<I: Send, T: Send>(items: Vec<I>, work: impl Fn(I) -> T + Send + Sync) -> Vec<T> {
    #[cfg(feature = "threads")]
    {
        use rayon::prelude::*;
        items.into_par_iter().map(work).collect()
    }
    #[cfg(not(feature = "threads"))]
    items.into_iter().map(work).collect()
}

/// Hands `take` the result of `work` for each item, in order, as soon as it can.
#[cfg(feature = "threads")]
pub(crate) fn stream<I: Sync, T: Send>(
    items: &[I],
    work: impl Fn(&I) -> T + Send + Sync,
    mut take: impl FnMut(T),
) {
    use rayon::prelude::*;

    let (sender, receiver) = std::sync::mpsc::channel();
    let (mut early, mut taken) = (std::collections::BTreeMap::new(), 0);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            items.iter().enumerate().par_bridge().for_each(|(index, item)| {
                let _ = sender.send((index, work(item)));
            });
        });
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&taken) {
                take(result);
                taken += 1;
            }
        }
    });
}

#[cfg(not(feature = "threads"))]
pub(crate) fn stream<I, T>(items: &[I], work: impl Fn(&I) -> T, take: impl FnMut(T)) {
    items.iter().map(work).for_each(take);
}
