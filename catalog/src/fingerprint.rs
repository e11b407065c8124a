//! Numbers that stand for a key, so that a search need not compare text. Shared with the build script.

/// The order of the key table: its length in the first byte, and then its last seven bytes.
/// Keys share long prefixes, so their ends tell them apart soonest.
pub fn rank(key: &str) -> u64 {
    let tail = key.as_bytes().last_chunk().map_or(0, |tail| u64::from_le_bytes(*tail) >> 8);
    // No key of the table is as long as 255 bytes.
    (key.len().min(255) as u64) << 56 | tail
}

/// The first eight bytes, or 0 if there are fewer.
pub fn lead(key: &str) -> u64 {
    key.as_bytes().first_chunk().map_or(0, |head| u64::from_le_bytes(*head))
}

/// One bit per character that occurs an odd number of times, whatever its case.
/// An edit flips at most two bits.
pub fn parity(key: &str) -> u64 {
    key.bytes().fold(0, |bits, byte| bits ^ 1u64.wrapping_shl(u32::from(byte.to_ascii_lowercase())))
}

/// A hash of the letters and digits, whatever their case.
pub fn letters(text: &str) -> u32 {
    let letters = text.bytes().filter(u8::is_ascii_alphanumeric);
    letters.fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(u32::from(byte | 0x20)))
}
