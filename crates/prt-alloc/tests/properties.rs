//! Random allocations, resizes and frees keep every live block aligned and its bytes intact.

use prt_alloc::Heap;
use std::alloc::{GlobalAlloc, Layout};

/// A live block, all of whose bytes are `fill`.
struct Block {
    start: *mut u8,
    layout: Layout,
    fill: u8,
}

impl Block {
    fn bytes(&mut self) -> &mut [u8] {
        assert_eq!(self.start.addr() % self.layout.align(), 0);
        // SAFETY: the block is live and has this size.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.layout.size()) }
    }

    fn check(&mut self, len: usize) {
        let fill = self.fill;
        assert!(self.bytes().iter().take(len).all(|&byte| byte == fill));
    }

    fn refill(mut self, fill: u8) -> Self {
        // SAFETY: the block is live and has this size.
        unsafe { self.start.write_bytes(fill, self.layout.size()) };
        self.fill = fill;
        self
    }
}

#[test]
fn live_blocks_never_overlap() {
    // SAFETY: only this thread has the heap.
    let heap = unsafe { Heap::new() };
    let mut random = fastrand::Rng::with_seed(7);
    let mut live: Vec<Block> = Vec::new();
    for _ in 0..60_000 {
        let size = if random.bool() { random.usize(1..64) } else { random.usize(1..1200) };
        if live.is_empty() || random.u8(..5) < 2 {
            let layout = Layout::from_size_align(size, 1 << random.u8(..7)).unwrap();
            // SAFETY: the size is not zero.
            let mut block = Block { start: unsafe { heap.alloc_zeroed(layout) }, layout, fill: 0 };
            block.check(size);
            live.push(block.refill(random.u8(..)));
            continue;
        }
        let mut block = live.swap_remove(random.usize(..live.len()));
        let old = block.layout;
        block.check(old.size());
        if random.bool() {
            // SAFETY: the block is live and has this layout.
            unsafe { heap.dealloc(block.start, old) };
        } else {
            // SAFETY: the block is live and has this layout, and the new size is not zero.
            block.start = unsafe { heap.realloc(block.start, old, size) };
            block.layout = Layout::from_size_align(size, old.align()).unwrap();
            block.check(old.size());
            live.push(block.refill(random.u8(..)));
        }
    }
    live.iter_mut().for_each(|block| block.check(usize::MAX));
}

#[test]
fn a_freed_block_serves_its_whole_class() {
    // SAFETY: only this thread has the heap, and the block is freed with its own layout.
    unsafe {
        let heap = Heap::new();
        let block = heap.alloc(Layout::new::<[u8; 17]>());
        heap.dealloc(block, Layout::new::<[u8; 17]>());
        assert_eq!(heap.alloc(Layout::new::<[u64; 3]>()), block);
    }
}
