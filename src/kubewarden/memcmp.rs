//! The module's `memcmp`. The C library's goes byte by byte, and keys share long prefixes.

#[cfg(target_os = "wasi")]
#[expect(unsafe_code, reason = "the compiler calls this symbol with raw addresses")]
#[unsafe(no_mangle)]
#[inline(never)]
unsafe extern "C" fn memcmp(a: *const u8, b: *const u8, bytes: usize) -> i32 {
    // SAFETY: every caller names two slices of this length.
    unsafe { compare(std::slice::from_raw_parts(a, bytes), std::slice::from_raw_parts(b, bytes)) }
}

/// For slices of one length. It must compare no slices or arrays itself, since that calls `memcmp`.
fn compare(a: &[u8], b: &[u8]) -> i32 {
    let word = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes);
    let first_difference = |(a, b)| {
        let (a, b) = (word(a), word(b));
        let byte = |word: u64| i32::from((word >> ((a ^ b).trailing_zeros() / 8 * 8)) as u8);
        (a != b).then(|| byte(a) - byte(b))
    };
    let difference = match a.last_chunk().zip(b.last_chunk()) {
        // The last word overlaps those before it.
        Some(last) => {
            let mut words = a.as_chunks().0.iter().zip(b.as_chunks().0);
            words.find_map(first_difference).or_else(|| first_difference(last))
        }
        None => a.iter().zip(b).map(|(a, b)| i32::from(*a) - i32::from(*b)).find(|it| *it != 0),
    };
    difference.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_differing_byte_decides() {
        for length in 0..40 {
            let a: Vec<u8> = (0..length).map(|at| 100 + at as u8).collect();
            assert_eq!(compare(&a, &a), 0);
            for (at, later) in (0..length).flat_map(|at| (at..length).map(move |later| (at, later))) {
                for (first, second) in [(0, 255), (255, 0), (a[at] + 1, 0), (a[at] ^ 0x80, 255)] {
                    let mut b = a.clone();
                    b[later] = second;
                    b[at] = first;
                    assert_eq!(compare(&a, &b).cmp(&0), a.cmp(&b), "{a:?} {b:?}");
                    assert_eq!(compare(&b, &a).cmp(&0), b.cmp(&a), "{a:?} {b:?}");
                }
            }
        }
    }
}
