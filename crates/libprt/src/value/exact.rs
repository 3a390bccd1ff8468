//! Making and freeing the vectors of small arrays and hashes.
//!
//! `Vec` does both through routines that are shared between all element types. When compiled for size, those cost more
//! than the allocator itself.

use alloc::{
    alloc::{Layout, alloc, dealloc, handle_alloc_error},
    vec::Vec,
};
use core::mem::ManuallyDrop;

/// Moves the items from `at` on into a vector with no room to spare.
#[inline(always)]
pub(crate) fn split_off<T>(items: &mut Vec<T>, at: usize) -> Vec<T> {
    let Some(tail @ [_, ..]) = items.get(at..) else { return Vec::new() };
    let (len, layout) = (tail.len(), Layout::for_value(tail));
    // SAFETY: the block has the layout of `len` items, which move there as `items` gives them up. No caller has items
    // without a size.
    unsafe {
        let block = alloc(layout).cast::<T>();
        if block.is_null() {
            handle_alloc_error(layout);
        }
        tail.iter().enumerate().for_each(|(index, item)| block.add(index).write(core::ptr::read(item)));
        items.set_len(at);
        Vec::from_raw_parts(block, len, len)
    }
}

/// Gives each item to `visit`, the last one first if `IS_BACKWARD`, and frees the vector.
#[inline(always)]
pub(super) fn consume<const IS_BACKWARD: bool, T>(items: Vec<T>, mut visit: impl FnMut(T)) {
    let mut items = ManuallyDrop::new(items);
    let mut left = items.iter();
    while let Some(item) = if IS_BACKWARD { left.next_back() } else { left.next() } {
        // SAFETY: each is read once, and the vector is never dropped.
        visit(unsafe { core::ptr::read(item) });
    }
    if items.capacity() != 0 {
        // SAFETY: this is the layout that a vector of this capacity was allocated with.
        unsafe {
            let layout = Layout::from_size_align_unchecked(items.capacity() * size_of::<T>(), align_of::<T>());
            dealloc(items.as_mut_ptr().cast(), layout);
        }
    }
}
