//! Bounds the depth of drops that pass through content which the reaper cannot see into, such as magic or an open file.
//!
//! Such content drops its values with a reaper of their own, so the depth has to be kept by the thread. Each loaded
//! group has its own copy of this state, and bounds its own share of the depth.

use super::opaque::Content;
use alloc::{boxed::Box, vec::Vec};
use core::{
    cell::Cell,
    ptr,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

const MAX_DEPTH: u32 = 8;

/// The drops that are under way on one thread.
#[derive(Default)]
struct Nest {
    depth: Cell<u32>,
    postponed: super::Mutable<Vec<Box<dyn Content>>>,
}

/// Drops `content` now or, if it lies too deep, before the outermost such drop returns.
pub(super) fn drop_nested<T: 'static>(content: T) {
    let mut content = Some(content);
    enter(&mut |is_deep| content.take().filter(|_| is_deep).map(|content| Box::new(content) as _));
}

/// `job` is told whether it lies too deep, and then gives what is left to drop.
#[inline(never)]
fn enter(job: &mut dyn FnMut(bool) -> Option<Box<dyn Content>>) {
    let (key, own) = (key(), Nest::default());
    // SAFETY: the key holds null, or the nest of a call further up this thread's stack, which clears it before it returns.
    let nest = unsafe { libc::pthread_getspecific(key).cast::<Nest>().as_ref() }.unwrap_or(&own);
    let depth = nest.depth.replace(nest.depth.get() + 1);
    // SAFETY: the C library only stores the pointer.
    let publish = |nest: *const Nest| (depth == 0).then(|| unsafe { libc::pthread_setspecific(key, nest.cast()) });
    publish(nest);
    if let Some(content) = job(depth >= MAX_DEPTH) {
        nest.postponed.edit().push(content);
    }
    while let Some(content) = own.postponed.edit().pop() {
        drop(content);
    }
    publish(ptr::null());
    nest.depth.set(depth);
}

fn key() -> libc::pthread_key_t {
    static ONCE: AtomicU32 = AtomicU32::new(libc::PTHREAD_ONCE_INIT as u32);
    static KEY: AtomicU32 = AtomicU32::new(0);
    extern "C" fn create() {
        // SAFETY: `pthread_once` lets no other thread read the key until this returns.
        unsafe { libc::pthread_key_create(KEY.as_ptr(), None) };
    }
    // SAFETY: only the C library touches `ONCE`.
    unsafe { libc::pthread_once(ONCE.as_ptr().cast(), create) };
    KEY.load(Relaxed)
}
