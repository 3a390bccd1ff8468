//! The allocator of prt's executables, which have one thread.
//!
//! Rust says how large a block is when it frees it, so a small block needs no header: it comes from a free list for its
//! size, and goes back there. Larger blocks are the C library's. Small blocks are never returned to the system, and
//! never change their size class.
//!
//! Running out of memory ends the process as it ends perl: with "Out of memory!" and status 1, after a last flush.
#![no_std]

use core::{
    alloc::{GlobalAlloc, Layout},
    cell::Cell,
    ptr,
    sync::atomic::{AtomicPtr, Ordering::Relaxed},
};

/// The step between size classes, and the alignment of small blocks.
const GRAIN: usize = 8;
/// With `PRT_MEMCHECK` set as it is compiled, every block is the C library's, where valgrind can watch it.
const LARGEST_SMALL: usize = if option_env!("PRT_MEMCHECK").is_some() { 0 } else { 512 };
/// How much is taken from the C library at a time. Pages that are not yet handed out stay untouched.
const CHUNK: usize = 1 << 20;
/// The alignment that `malloc` gives to any block at least this large.
const MALLOC_ALIGN: usize = 2 * size_of::<usize>();

/// The free lists of a process.
pub struct Heap {
    /// The first free block of each class. Each free block starts with the address of the next.
    free: [Cell<*mut u8>; LARGEST_SMALL / GRAIN],
    /// The start and length of what is left of the newest chunk.
    fresh: Cell<(*mut u8, usize)>,
    last_words: Cell<Option<&'static dyn Fn()>>,
}

// SAFETY: whoever calls `Heap::new` promises that only one thread uses it.
unsafe impl Sync for Heap {}

impl Heap {
    /// # Safety
    /// Only one thread may ever use the heap, and no signal handler.
    pub const unsafe fn new() -> Self {
        Self {
            free: [const { Cell::new(ptr::null_mut()) }; _],
            fresh: Cell::new((ptr::null_mut(), 0)),
            last_words: Cell::new(None),
        }
    }

    /// Has `job` run if memory runs out, before the process ends.
    pub fn on_exhaustion(&self, job: &'static dyn Fn()) {
        self.last_words.set(Some(job));
    }

    /// The free list for `layout`, if it is small.
    #[inline(always)]
    fn list(&self, layout: Layout) -> Option<&Cell<*mut u8>> {
        self.free.get(layout.size().wrapping_sub(1) / GRAIN).filter(|_| layout.align() <= GRAIN)
    }

    /// A small block that has never been used.
    #[inline(never)]
    fn carve(&self, size: usize) -> *mut u8 {
        let size = size.next_multiple_of(GRAIN);
        let (start, left) = Some(self.fresh.get()).filter(|fresh| fresh.1 >= size).unwrap_or_else(|| self.new_chunk());
        self.fresh.set((start.wrapping_add(size), left - size));
        start
    }

    #[inline(never)]
    fn allocate_large(&self, layout: Layout) -> *mut u8 {
        // SAFETY: both take any size, and a layout's alignment is a power of two.
        self.or_exit(unsafe {
            if is_plain_malloc(layout) {
                libc::malloc(roomy(layout.size()))
            } else {
                libc::memalign(layout.align(), layout.size())
            }
        })
    }

    #[cold]
    fn new_chunk(&self) -> (*mut u8, usize) {
        // SAFETY: `malloc` takes any size.
        (self.or_exit(unsafe { libc::malloc(CHUNK) }), CHUNK)
    }

    fn or_exit(&self, block: *mut libc::c_void) -> *mut u8 {
        const MESSAGE: &str = "Out of memory!\n";
        if block.is_null() {
            self.last_words.take().inspect(|job| job());
            // SAFETY: the pointer and length are the message's.
            unsafe {
                libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
                libc::_exit(1);
            }
        }
        block.cast()
    }
}

// SAFETY: a small block is carved once, at its class's size and alignment, and is then either owned by a caller or on
// its class's list. Which path a block takes depends only on its layout, which callers pass back unchanged.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(list) = self.list(layout) else { return self.allocate_large(layout) };
        let block = list.get();
        if block.is_null() {
            return self.carve(layout.size());
        }
        // SAFETY: `dealloc` wrote this link when it put the block on the list.
        list.set(unsafe { block.cast::<*mut u8>().read() });
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.list(layout) {
            // SAFETY: the block is ours again, and even the smallest has the size and alignment of a pointer.
            Some(list) => unsafe { block.cast::<*mut u8>().write(list.replace(block)) },
            // SAFETY: a block of this layout came from the C library.
            None => unsafe { libc::free(block.cast()) },
        }
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if is_plain_malloc(layout) {
            // SAFETY: `calloc` takes any size.
            return self.or_exit(unsafe { libc::calloc(layout.size(), 1) });
        }
        // SAFETY: the caller keeps `alloc`'s contract, and the block has the layout's size.
        unsafe {
            let block = self.alloc(layout);
            block.write_bytes(0, layout.size());
            block
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the new size makes a valid layout.
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        if is_plain_malloc(old) && is_plain_malloc(new) {
            // SAFETY: a block of the old layout came from the C library.
            return self.or_exit(unsafe { libc::realloc(block.cast(), size) });
        }
        if self.list(old).zip(self.list(new)).is_some_and(|(old, new)| ptr::eq(old, new)) {
            return block;
        }
        // SAFETY: the two blocks are distinct, and each holds the bytes that are copied.
        unsafe {
            let moved = self.alloc(new);
            moved.copy_from_nonoverlapping(block, size.min(old.size()));
            self.dealloc(block, old);
            moved
        }
    }
}

/// A loaded group's allocator: it works on the host's free lists directly, so loading a group slows no allocation.
pub struct HostHeap(AtomicPtr<Heap>);

impl HostHeap {
    /// # Safety
    /// Nothing may be allocated before [`Self::adopt`] is called.
    pub const unsafe fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    pub fn adopt(&self, heap: &'static Heap) {
        self.0.store(ptr::from_ref(heap).cast_mut(), Relaxed);
    }

    #[inline(always)]
    fn heap(&self) -> &Heap {
        // SAFETY: `adopt` has stored a static reference, as the caller of `new` promised.
        unsafe { &*self.0.load(Relaxed) }
    }
}

// SAFETY: each call goes to the same `Heap`.
unsafe impl GlobalAlloc for HostHeap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the contract is the same.
        unsafe { self.heap().alloc(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the contract is the same.
        unsafe { self.heap().dealloc(block, layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the contract is the same.
        unsafe { self.heap().alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: the contract is the same.
        unsafe { self.heap().realloc(block, old, size) }
    }
}

#[inline(always)]
fn is_plain_malloc(layout: Layout) -> bool {
    layout.size() > LARGEST_SMALL && layout.align() <= MALLOC_ALIGN
}

/// The C library maps and unmaps each block that is larger than any it has freed. Rounding up, into pages that stay
/// untouched, spares that for a string that is copied each time it grows.
fn roomy(size: usize) -> usize {
    if size < 128 << 10 { size } else { size.next_multiple_of(1 << (size.ilog2() - 3)) }
}
