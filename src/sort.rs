//! One copy of the sorting code. Each use of the standard sort adds about 10 KB to the module.

use std::cmp::Ordering;

/// A stable sort.
pub fn sort<T>(items: &mut Vec<T>, compare: fn(&T, &T) -> Ordering) {
    if !items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        let order = order(items.len(), &|a, b| {
            items.get(a).zip(items.get(b)).map_or(Ordering::Equal, |(a, b)| compare(a, b))
        });
        let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
        items.extend(order.into_iter().filter_map(|index| unsorted.get_mut(index)?.take()));
    }
}

fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_unstable_by(|a, b| compare(*a, *b).then(a.cmp(b)));
    order
}
