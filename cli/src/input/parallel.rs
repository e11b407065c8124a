//! Does one piece of work for many items, on all cores.

use std::sync::Mutex;
use std::thread;

/// As much as the main thread has, for deeply nested manifests.
const STACK_BYTES: usize = 8 << 20;

/// The results are in the items' order. `progress` is told how many are done, and of how many.
pub fn in_parallel<I: Sync, R: Send>(
    items: &[I],
    progress: Option<fn(usize, usize)>,
    work: impl Fn(&I) -> R + Sync,
) -> Vec<R> {
    let (queue, results) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let report = |done| progress.filter(|_| !items.is_empty()).map(|tell| tell(done, items.len()));
    let worker = || {
        while let Some((index, item)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            let result = work(item);
            if let Ok(mut results) = results.lock() {
                results.push((index, result));
                report(results.len());
            }
        }
    };
    report(0);
    let workers = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    // A worker's panic is passed on here, so no result is lost in silence.
    thread::scope(|scope| {
        for _ in 1..workers {
            // This thread works too, and does the share of any that cannot start.
            drop(thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker));
        }
        worker();
    });
    let mut results = results.into_inner().unwrap_or_default();
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
