//! The memory of frames: one block for a frame's record and all its operands, which its sub keeps between calls.
//!
//! After the record come the registers, the constants and the captured variables, so that any operand is at a fixed
//! distance from the frame. A sub has as many frames as its recursion has ever been deep, and a call fills in none of
//! the constants or captures.
//!
//! Invariants:
//! - A frame is either on the call stack, where it holds a count of its sub, or on that sub's idle list.
//! - An idle frame's variables are undef, its other registers hold no object, and it has no `@_`.
//! - A frame owns its registers and captures. Its constants are borrowed from the linked code.

use super::{Call, FrameKind};
use crate::{
    Code, Value,
    link::{Entrance, Linked},
    vm::Cursor,
};
use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use core::{
    cell::Cell,
    iter,
    mem::{self, ManuallyDrop},
    ops::{Deref, DerefMut},
    ptr::{self, NonNull},
};

/// It dereferences to the [`Call`] that it is running.
#[repr(C)]
pub(crate) struct Frame {
    call: Call,
    code: ManuallyDrop<Code>,
    /// Belongs to `code`, which drops its frames before it changes its body.
    linked: NonNull<Linked>,
    /// Its caller, or while it is idle, the next idle frame.
    next: *mut Frame,
    /// Where its registers, its constants and its captures end, in bytes from the first register.
    ends: [u32; 3],
    /// A copy, which spares each call a load that its first instruction would wait for.
    entrance: Entrance,
}

impl Deref for Frame {
    type Target = Call;

    #[inline(always)]
    fn deref(&self) -> &Call {
        &self.call
    }
}

impl DerefMut for Frame {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Call {
        &mut self.call
    }
}

impl Frame {
    #[inline(always)]
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The borrow may outlive this one, but not the sub's body.
    #[inline(always)]
    pub fn linked<'a>(&self) -> &'a Linked {
        // SAFETY: see the field.
        unsafe { self.linked.as_ref() }
    }

    /// Where the operand is that lies `offset` bytes after the first register.
    #[inline(always)]
    pub const fn operand_at(frame: *const Self, offset: usize) -> *mut Value {
        frame.wrapping_add(1).cast::<Value>().cast_mut().wrapping_byte_add(offset)
    }

    /// The same, if there is such an operand.
    pub fn checked_operand_at(&self, offset: u32) -> Option<*mut Value> {
        // A reference to the record gives no right to what follows it, but the allocation was exposed.
        let whole = ptr::with_exposed_provenance(ptr::from_ref(self).addr());
        (offset < self.ends[2]).then(|| Self::operand_at(whole, offset as usize))
    }

    #[inline(always)]
    fn layout(operand_bytes: u32) -> Layout {
        // SAFETY: the alignment is a type's, and the size is far from overflowing.
        unsafe { Layout::from_size_align_unchecked(size_of::<Self>() + operand_bytes as usize, align_of::<Self>()) }
    }
}

/// The frames of one sub that no call is using.
#[derive(Default)]
pub(crate) struct IdleFrames {
    first: Cell<Option<NonNull<Frame>>>,
    /// Every instruction of a call waits for this, and here it is one load nearer than in a frame.
    after_prologue: Cell<Cursor>,
}

/// A sub's first idle frame. It is good until that sub is called, changed or dropped.
#[derive(Clone, Copy)]
pub(crate) struct Ready(NonNull<Frame>);

impl Ready {
    /// Does the work of the sub's prologue, if that is to copy just these arguments. The frame must then be entered.
    #[inline(always)]
    pub fn with_parameters<const N: usize>(self, first: &Value, others: [&Value; N]) -> Option<Self> {
        if self.entrance().prologue.copied as usize != N + 1 {
            return None;
        }
        let registers = Frame::operand_at(self.0.as_ptr(), 0);
        // SAFETY: the verifier has checked that the prologue's registers exist, and an idle frame's own nothing.
        unsafe {
            registers.write(first.clone());
            for (at, other) in others.into_iter().enumerate() {
                registers.add(at + 1).write(other.clone());
            }
        }
        Some(self)
    }

    #[inline(always)]
    pub fn entrance<'a>(self) -> &'a Entrance {
        // SAFETY: see the type.
        unsafe { &self.0.as_ref().entrance }
    }

    #[inline(always)]
    pub fn linked<'a>(self) -> &'a Linked {
        // SAFETY: see the type.
        unsafe { self.0.as_ref() }.linked()
    }
}

impl IdleFrames {
    #[inline(always)]
    pub fn first(&self) -> Option<Ready> {
        self.first.get().map(Ready)
    }

    /// Where the sub goes on after its prologue. It must have had a frame.
    #[inline(always)]
    pub fn after_prologue(&self) -> Cursor {
        self.after_prologue.get()
    }

    /// Makes another frame for `code`, which owns this list, `linked` and `captures`.
    #[inline]
    pub fn add(&self, code: &Code, linked: &Linked, captures: &[Value]) -> Ready {
        let (registers, constants) = (linked.chunk.registers as usize, &*linked.constants);
        // Linking has checked that the sum fits.
        let ends = [0, constants.len(), constants.len() + captures.len()]
            .map(|count| ((registers + count) * size_of::<Value>()) as u32);
        // SAFETY: the block has room for the record and each operand, and each is written before anything reads it.
        // The copy of `code` is never dropped.
        let frame = unsafe {
            let layout = Frame::layout(ends[2]);
            let frame = NonNull::new(alloc(layout).cast::<Frame>()).unwrap_or_else(|| handle_alloc_error(layout));
            frame.write(Frame {
                call: Call::idle(),
                code: ManuallyDrop::new(ptr::read(code)),
                linked: linked.into(),
                next: self.first.get().map_or(ptr::null_mut(), NonNull::as_ptr),
                ends,
                entrance: linked.entrance,
            });
            let first = Frame::operand_at(frame.as_ptr(), 0);
            (0..registers).for_each(|at| first.add(at).write(Value::UNDEF));
            first.add(registers).copy_from_nonoverlapping(constants.as_ptr(), constants.len());
            let own = first.add(registers + constants.len());
            captures.iter().enumerate().for_each(|(at, capture)| own.add(at).write(capture.clone()));
            frame
        };
        frame.expose_provenance();
        self.after_prologue.set(linked.after_prologue);
        self.first.set(Some(frame));
        Ready(frame)
    }

    #[inline]
    pub fn clear(&self) {
        while let Some(frame) = self.first.get() {
            // SAFETY: a frame owns its registers and captures, and is freed once, when it leaves the list.
            unsafe {
                let (next, [constants, captures, end]) = (frame.as_ref().next, frame.as_ref().ends);
                self.first.set(NonNull::new(next));
                for [start, end] in [[0, constants], [captures, end]] {
                    let len = (end - start) as usize / size_of::<Value>();
                    ptr::slice_from_raw_parts_mut(Frame::operand_at(frame.as_ptr(), start as usize), len)
                        .drop_in_place();
                }
                dealloc(frame.as_ptr().cast(), Frame::layout(end));
            }
        }
    }
}

impl Drop for IdleFrames {
    #[inline]
    fn drop(&mut self) {
        self.clear();
    }
}

/// The frames of the running subs.
#[repr(C)]
pub(crate) struct CallStack {
    /// The first register of the newest frame, which is just after its record.
    registers: *mut Value,
    depth: usize,
}

impl CallStack {
    pub const EMPTY: Self = Self { registers: Frame::operand_at(ptr::null(), 0), depth: 0 };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.depth
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.depth == 0
    }

    #[inline(always)]
    pub fn last(&self) -> Option<&Frame> {
        // SAFETY: a frame lives while it is on the stack.
        unsafe { self.record().as_ref() }
    }

    /// Newest first.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Frame> + Clone {
        // SAFETY: as for `last`.
        iter::successors(self.last(), |frame| unsafe { frame.next.as_ref() })
    }

    /// The last of the first `depth` frames.
    pub fn at_depth(&self, depth: usize) -> Option<&Frame> {
        self.iter().nth(self.depth.checked_sub(depth)?)
    }

    /// Where the newest frame has the operand at `offset`.
    #[inline(always)]
    pub fn operand_at(&self, offset: usize) -> *mut Value {
        self.registers.wrapping_byte_add(offset)
    }

    /// The same for its caller, which must exist.
    #[inline(always)]
    pub fn caller_operand_at(&mut self, offset: usize) -> *mut Value {
        Frame::operand_at(self.newest().next, offset)
    }

    #[inline(always)]
    fn record(&self) -> *mut Frame {
        self.registers.cast::<Frame>().wrapping_sub(1)
    }

    /// There must be a frame. Instructions run only while theirs is on the stack, and the other callers check.
    #[inline(always)]
    pub(super) fn newest(&mut self) -> &mut Frame {
        debug_assert!(!self.is_empty());
        // SAFETY: see above.
        unsafe { &mut *self.record() }
    }

    /// Moves the `ready` frame of `code` onto the stack, for the caller to fill in its [`Call`].
    #[inline(always)]
    pub(super) fn push(&mut self, code: Code, ready: Ready) -> &mut Call {
        let caller = self.record();
        self.registers = Frame::operand_at(ready.0.as_ptr(), 0);
        self.depth += 1;
        let frame = self.newest();
        ManuallyDrop::new(code).idle_frames().first.set(NonNull::new(mem::replace(&mut frame.next, caller)));
        frame
    }

    /// Ends the first `count` registers of the newest frame, last first. It must have that many, and the others hold no object.
    #[inline(always)]
    pub(super) fn clear_registers(&mut self, count: u32) {
        let mut end = count as usize * size_of::<Value>();
        while end != 0 {
            end -= size_of::<Value>();
            // SAFETY: it is one of the frame's registers, and the frame is over.
            unsafe { &mut *self.operand_at(end) }.clear();
        }
    }

    /// Gives the newest frame back to its sub. It must exist, with its registers cleared and no `@_`.
    #[inline(always)]
    pub(super) fn pop(&mut self) {
        let (whole, frame) = (self.record(), self.newest());
        // SAFETY: this takes back the count that `push` was given.
        let code = unsafe { ptr::read(&*frame.code) };
        let idle = code.idle_frames().first.replace(NonNull::new(whole));
        let caller = mem::replace(&mut frame.next, idle.map_or(ptr::null_mut(), NonNull::as_ptr));
        self.registers = Frame::operand_at(caller, 0);
        self.depth -= 1;
        code.into_thing().drop_in_line();
    }
}

impl Call {
    fn idle() -> Self {
        let request =
            super::Request { want: crate::Want::Void, delivery: super::Delivery::empty(), kind: FrameKind::Sub };
        let [base, next_arg, end_arg, saves, marks, caller_floor] = [0; 6];
        Self {
            caller_cursor: Cursor::NOWHERE,
            args: None,
            base,
            next_arg,
            end_arg,
            saves,
            marks,
            caller_floor,
            request,
        }
    }
}
