//! An allocator that stands in for the sanitizers, which stable Rust lacks.

use std::alloc::{GlobalAlloc, Layout, System};

const LARGEST: usize = 64 << 20;
/// The status by which libFuzzer knows that a job ran out of memory.
const OUT_OF_MEMORY: i32 = 71;

/// Overwrites what is freed, so that a later use goes wrong at once. Perl may ask for any amount of memory, so a huge
/// block ends the job without counting as a crash.
pub struct Watchful;

// SAFETY: every block is the system allocator's.
unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: `_exit` has no preconditions, and `alloc` has the caller's.
        unsafe { if layout.size() > LARGEST { libc::_exit(OUT_OF_MEMORY) } else { System.alloc(layout) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is still allocated, and has the layout's size.
        unsafe {
            block.write_bytes(0xA5, layout.size());
            System.dealloc(std::hint::black_box(block), layout);
        }
    }
}
