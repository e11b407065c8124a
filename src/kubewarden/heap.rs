//! The module's allocator. Each request has a new instance, which pays for every page that it touches. So the
//! first blocks are packed in order, and only the last of them is taken back. The system's allocator does the rest.
#![expect(unsafe_code, reason = "an allocator hands out raw memory")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::ptr;

const ARENA_BYTES: usize = 48 << 10;
/// Every block in the arena starts and ends at a multiple of this.
const WORD: usize = size_of::<u64>();

#[repr(C, align(4096))]
pub struct Heap {
    is_woken: Cell<bool>,
    has_served: Cell<bool>,
    used: Cell<usize>,
    arena: UnsafeCell<[u64; ARENA_BYTES / WORD]>,
}

// SAFETY: the module has one thread.
#[cfg(target_os = "wasi")]
unsafe impl Sync for Heap {}

impl Heap {
    pub const fn new() -> Self {
        Self {
            is_woken: Cell::new(false),
            has_served: Cell::new(false),
            used: Cell::new(0),
            arena: UnsafeCell::new([0; _]),
        }
    }

    /// Begins a call, and says whether it is the instance's first.
    pub fn wake(&self) -> bool {
        // A page that is read before it is written faults twice.
        // SAFETY: the cell is ours, and nothing borrows from it.
        unsafe { self.is_woken.as_ptr().write_volatile(true) };
        // SAFETY: likewise.
        let is_first = !unsafe { self.has_served.as_ptr().read_volatile() };
        self.has_served.set(true);
        is_first
    }

    fn start(&self) -> *mut u8 {
        self.arena.get().cast()
    }

    /// None for a block of the system's.
    fn offset(&self, block: *mut u8) -> Option<usize> {
        block.addr().checked_sub(self.start().addr()).filter(|offset| *offset < ARENA_BYTES)
    }

    fn is_last(&self, offset: usize, layout: Layout) -> bool {
        offset + layout.size().next_multiple_of(WORD) == self.used.get()
    }

    /// Makes the last block one of so many bytes at the offset, if that fits.
    fn end_with(&self, offset: usize, bytes: usize) -> bool {
        let fits = bytes <= ARENA_BYTES - offset;
        if fits {
            self.used.set(offset + bytes.next_multiple_of(WORD));
        }
        fits
    }
}

// SAFETY: the arena's live blocks lie apart, below `used`. Any other block comes from `System`, and goes back to it.
// Inlined at every call, these would only add bytes.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let offset = self.used.get();
        match layout.align() <= WORD && self.end_with(offset, layout.size()) {
            true => self.start().wrapping_add(offset),
            false => unsafe { System.alloc(layout) },
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.offset(block) {
            Some(offset) if self.is_last(offset, layout) => self.used.set(offset),
            Some(_) => {}
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        match self.offset(block) {
            Some(offset) if self.is_last(offset, layout) && self.end_with(offset, bytes) => block,
            Some(_) if bytes <= layout.size() => block,
            Some(_) => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(bytes, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(bytes));
                }
                moved
            },
            None => unsafe { System.realloc(block, layout, bytes) },
        }
    }
}

#[cfg(test)]
mod tests {
    use guarantees::{Dice, seeded};

    use super::*;

    #[test]
    fn no_block_disturbs_another() {
        for seed in 1..200 {
            let (heap, choices) = (Box::new(Heap::new()), seeded(seed));
            let mut dice = Dice::new(&choices);
            let mut live: Vec<(*mut u8, Layout, u8)> = Vec::new();
            assert_eq!([heap.wake(), heap.wake(), heap.wake()], [true, false, false]);
            for mark in 1..=u8::MAX {
                let most = dice.pick(&[9, 300, 9_000]);
                let bytes = 1 + dice.below(most);
                let old = (!live.is_empty() && dice.one_in(2)).then(|| {
                    let last = live.len() - 1;
                    live.remove(if dice.one_in(2) { last } else { dice.below(last + 1) })
                });
                let holds = |block, bytes, mark| unsafe {
                    std::slice::from_raw_parts(block, bytes) == vec![mark; bytes]
                };
                let (block, layout) = match old {
                    Some((block, layout, _)) if dice.one_in(2) => {
                        unsafe { heap.dealloc(block, layout) };
                        continue;
                    }
                    Some((block, layout, old_mark)) => {
                        let moved = unsafe { heap.realloc(block, layout, bytes) };
                        assert!(holds(moved.cast_const(), bytes.min(layout.size()), old_mark));
                        (moved, Layout::from_size_align(bytes, layout.align()).unwrap())
                    }
                    None => {
                        let layout = Layout::from_size_align(bytes, 1 << dice.below(6)).unwrap();
                        (unsafe { heap.alloc(layout) }, layout)
                    }
                };
                assert_eq!(block.addr() % layout.align(), 0);
                assert!(heap.offset(block).is_none_or(|offset| offset + bytes <= ARENA_BYTES));
                unsafe { block.write_bytes(mark, bytes) };
                live.push((block, layout, mark));
                assert!(live.iter().all(|(block, layout, mark)| holds(
                    block.cast_const(),
                    layout.size(),
                    *mark
                )));
            }
            assert!(heap.used.get() > ARENA_BYTES / 2, "the arena was hardly tried");
            live.into_iter().for_each(|(block, layout, _)| unsafe { heap.dealloc(block, layout) });
        }
    }
}
