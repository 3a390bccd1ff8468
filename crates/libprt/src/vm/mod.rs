//! The dispatch loop.
//!
//! Each arm is the common case of its instruction, or a call to it. What else an instruction can meet (magic,
//! overloading, conversion, a missing element) lives out of line, in the module for that kind of instruction.

mod access;
mod arguments;
mod buffers;
mod calls;
mod closures;
mod concat;
mod delegation;
mod diagnose;
mod elements;
mod lists;
mod loops;
mod ops;
mod returns;
mod scalars;
mod unwind;
mod variables;

pub(crate) use access::{Cursor, Run, Slot};
pub(crate) use closures::shared_variable;
pub(crate) use diagnose::{running_op, undefined_operand};
pub(crate) use elements::look_up;
pub(crate) use lists::fill_from;

use crate::{Interp, Res, Value, Want, error::Heights};

use prt_bytecode::{BinaryOp, Opcode, flag};

/// The loop's machine code.
#[derive(Clone, Copy)]
pub struct DispatchLoop(fn(&mut Interp) -> Res<Value>);

impl DispatchLoop {
    /// It is compiled as part of the crate that names this, and with that crate's settings.
    pub const HERE: Self = Self(dispatch);
}

/// Runs from the interpreter's cursor until the frame above `floor` returns, or with `block`, until that block ends.
#[inline(always)]
pub(crate) fn run(ip: &mut Interp, floor: &Heights, block: Option<Cursor>) -> Res<Value> {
    #[cold]
    fn resume(ip: &mut Interp, floor: &Heights, block: Option<Cursor>) -> Res<Value> {
        loop {
            unwind::recover(ip, *floor, block)?;
            if let Ok(result) = (ip.host.dispatch.0)(ip) {
                return Ok(result);
            }
        }
    }
    match (ip.host.dispatch.0)(ip) {
        Ok(result) => Ok(result),
        Err(_) => resume(ip, floor, block),
    }
}

#[inline]
fn dispatch(ip: &mut Interp) -> Res<Value> {
    // Each instruction waits for this, so it stays in a machine register. The interpreter's copy is for slow paths.
    let mut cursor = ip.cursor;
    'next: loop {
        let insn = cursor.fetch();
        ip.cursor = cursor;

        macro_rules! go_to {
            ($cursor:expr) => {
                cursor = $cursor.opaque()
            };
        }
        // Every taken jump polls, so that no loop can keep a signal or a destructor waiting.
        macro_rules! jump_if {
            ($condition:expr, $distance:expr) => {
                if $condition {
                    ip.poll_if_needed()?;
                    go_to!(cursor.jumped($distance));
                }
            };
        }
        macro_rules! branch {
            ($holds:expr, $distance:expr) => {
                jump_if!(($holds) != (insn.flags & flag::UNLESS != 0), $distance)
            };
        }
        // For instructions that may enter or leave a frame.
        macro_rules! transfer {
            ($flow:expr) => {
                match $flow {
                    Some(next) => go_to!(next),
                    None => return Ok(ip.returned.take()),
                }
            };
        }

        // The instructions that read a value where it lies share their ending, which stands after the `match`.
        let seen = 'read: {
            macro_rules! read {
                ($seen:expr, $in_general:path) => {
                    match $seen {
                        Some(seen) if elements::copy_directly(ip, insn, seen).is_some() => {}
                        Some(seen) => break 'read seen,
                        None => go_to!($in_general(ip, insn)?),
                    }
                };
            }
            match cursor.opcode() {
                Opcode::Move => {
                    let value = ip.read(insn.b)?;
                    ip.write(insn.a, value)?;
                }
                Opcode::Clear => {
                    if ip.temporaries.len() > ip.temporaries_floor && insn.flags & flag::SWEEP != 0 {
                        ip.sweep()?;
                    }
                    Run(ip.slot(insn.a), insn.b).clear();
                    ip.poll_if_needed()?;
                }
                Opcode::Sweep if ip.temporaries.len() > ip.temporaries_floor => ip.sweep()?,
                Opcode::Sweep => ip.poll_if_needed()?,
                Opcode::Global => read!(variables::seen_global(ip, insn), variables::global_in_general),

                Opcode::Add => scalars::arithmetic(ip, insn, BinaryOp::Add)?,
                Opcode::Subtract => scalars::arithmetic(ip, insn, BinaryOp::Subtract)?,
                Opcode::Multiply => scalars::arithmetic(ip, insn, BinaryOp::Multiply)?,
                Opcode::Divide => scalars::arithmetic(ip, insn, BinaryOp::Divide)?,
                Opcode::Modulo => scalars::arithmetic(ip, insn, BinaryOp::Modulo)?,
                Opcode::BitAnd => scalars::arithmetic(ip, insn, BinaryOp::BitAnd)?,
                Opcode::BitOr => scalars::arithmetic(ip, insn, BinaryOp::BitOr)?,
                Opcode::BitXor => scalars::arithmetic(ip, insn, BinaryOp::BitXor)?,
                Opcode::ShiftLeft => scalars::arithmetic(ip, insn, BinaryOp::ShiftLeft)?,
                Opcode::ShiftRight => scalars::arithmetic(ip, insn, BinaryOp::ShiftRight)?,
                Opcode::Binary => scalars::any_operator(ip, insn)?,
                Opcode::Unary => scalars::unary(ip, insn)?,
                Opcode::Function => ops::function(ip, insn)?,
                Opcode::Increment => {
                    if scalars::step_integer(ip.slot(insn.a).edit(), insn.x).is_none() {
                        scalars::increment(ip, insn.a, insn.x)?;
                    }
                }
                Opcode::PostIncrement => scalars::post_increment(ip, insn)?,
                Opcode::Concat => {
                    concat::concat(ip, insn, cursor.carriers(insn.b))?;
                    go_to!(cursor.skipping(insn.b.div_ceil(3)));
                }

                Opcode::Jump => jump_if!(true, insn.a),
                Opcode::JumpIf => branch!(scalars::is_true(ip, insn.a)?, insn.b),
                Opcode::JumpDefined => branch!(scalars::is_defined(ip, insn.a)?, insn.b),
                Opcode::JumpWantList => branch!(ip.frame().request.want == Want::List, insn.a),
                Opcode::JumpLt => branch!(scalars::compare_numbers(ip, insn, BinaryOp::Lt)?, insn.c),
                Opcode::JumpGt => branch!(scalars::compare_numbers(ip, insn, BinaryOp::Gt)?, insn.c),
                Opcode::JumpLe => branch!(scalars::compare_numbers(ip, insn, BinaryOp::Le)?, insn.c),
                Opcode::JumpGe => branch!(scalars::compare_numbers(ip, insn, BinaryOp::Ge)?, insn.c),
                Opcode::JumpEq => branch!(scalars::compare_numbers(ip, insn, BinaryOp::Eq)?, insn.c),
                Opcode::JumpNe => branch!(scalars::compare_numbers(ip, insn, BinaryOp::Ne)?, insn.c),
                Opcode::JumpCompare => match scalars::compare_short(ip, insn) {
                    Some(holds) => branch!(holds, insn.c),
                    None => branch!(scalars::compare(ip, insn)?, insn.c),
                },
                Opcode::Next => jump_if!(loops::next(ip, insn)?, insn.c),
                Opcode::NextGlobal => jump_if!(loops::next_global(ip, insn)?, insn.c),

                Opcode::ArrayGetAt if elements::copy_at(ip, insn).is_some() => {}
                Opcode::ArrayGetBuffer if let Some(next) = buffers::in_attribute(ip, insn) => go_to!(next),
                Opcode::ArrayGet | Opcode::ArrayGetAt | Opcode::ArrayGetBuffer => {
                    read!(elements::seen::<false>(ip, insn), elements::get_in_general)
                }
                Opcode::HashGet => read!(elements::seen::<true>(ip, insn), elements::get_in_general),
                Opcode::ArrayStore => go_to!(elements::store::<false>(ip, insn)?),
                Opcode::HashStore => go_to!(elements::store::<true>(ip, insn)?),
                Opcode::ElementModify => elements::modify(ip, insn)?,
                Opcode::ElementIncrement => elements::increment(ip, insn)?,
                Opcode::Count => elements::count(ip, insn)?,

                Opcode::Mark => ip.marks.push(ip.stack.len()),
                Opcode::Push => lists::push_each(ip, insn)?,
                Opcode::PushForOp => go_to!(ops::push_or_shorten(ip, insn)?),
                Opcode::PushForGet | Opcode::PushForSet => go_to!(buffers::in_operand(ip, insn)?),
                Opcode::PushPlace => ip.push_places(insn),

                Opcode::PushForCall | Opcode::Call | Opcode::CallMethod => {
                    let mut call = insn;
                    if insn.opcode == Opcode::PushForCall {
                        ip.push_places(insn);
                        call = cursor.fetch();
                        ip.cursor = cursor;
                    }
                    let base = ip.list_start(call.c);
                    match calls::known(ip, call, base) {
                        Some(code) if let Some(ready) = calls::frame_for(code) => {
                            go_to!(calls::start(ip, call, code, ready, base)?)
                        }
                        Some(code) => transfer!(calls::call_unready(ip, call, code, base)?),
                        None => transfer!(calls::call_in_general(ip, call, base)?),
                    }
                }
                Opcode::CallOp => ops::call(ip, insn)?,
                Opcode::Return => match returns::leave_quickly(ip, insn) {
                    Some(returned) => {
                        if ip.mailbox.has_mail() {
                            returns::poll_holding_result(ip)?;
                        }
                        match returned {
                            returns::Returned::ToPerl => go_to!(ip.cursor),
                            returns::Returned::ToRust => return Ok(ip.returned.take()),
                        }
                    }
                    None => transfer!(returns::leave(ip, insn)?),
                },
                Opcode::ReturnList => transfer!(returns::leave_with_list(ip, insn)?),
                Opcode::TailCall => transfer!(calls::tail_call(ip, insn)?),
                Opcode::EndBlock => return ip.read(insn.a),
                Opcode::Closure => closures::closure(ip, insn)?,
                Opcode::PeekCall | Opcode::PeekMethod => calls::peek(ip, insn)?,
                Opcode::CheckLvalue => calls::check_lvalue(ip, insn)?,
                Opcode::JumpAssigned => branch!(returns::is_assigned(ip), insn.a),
                Opcode::EvalString => closures::eval_string(ip, insn)?,

                Opcode::ArgShift => arguments::shift(ip, insn)?,
                Opcode::ArgGet => read!(arguments::seen(ip, insn), arguments::get_in_general),
                Opcode::ArgUnpack => arguments::unpack(ip, insn)?,
                Opcode::ArgCount => arguments::count(ip, insn)?,
                Opcode::PushArgs => arguments::push(ip, insn)?,
                Opcode::ArgArray => arguments::array(ip, insn)?,
                Opcode::CheckArity => arguments::check_arity(ip, insn)?,

                Opcode::Alias => variables::alias(ip, insn),
                Opcode::NewVariable => variables::new_variable(ip, insn),
                Opcode::Adopt => variables::adopt(ip, insn),
                Opcode::GlobalStore => variables::global_store(ip, insn)?,
                Opcode::GlobalSlot => variables::global_slot(ip, insn)?,
                Opcode::Deref => variables::deref(ip, insn)?,
                Opcode::Reference => variables::reference(ip, insn)?,
                Opcode::References => variables::references(ip)?,
                Opcode::GlobThing => variables::glob_thing(ip, insn)?,
                Opcode::GlobStore => variables::glob_store(ip, insn)?,
                Opcode::Undefine => variables::undefine(ip, insn)?,
                Opcode::NewHandle => variables::new_handle(ip, insn)?,
                Opcode::Capture => variables::capture(ip, insn)?,
                Opcode::Local => variables::local(ip, insn)?,
                Opcode::LocalLoop => variables::local_loop(ip, insn)?,

                Opcode::ElementAlias => elements::alias(ip, insn)?,
                Opcode::LocalElement => elements::local(ip, insn)?,
                Opcode::Exists => elements::exists(ip, insn)?,
                Opcode::Delete => elements::delete(ip, insn)?,
                Opcode::LastIndex => elements::last_index(ip, insn)?,
                Opcode::Append => go_to!(elements::append(ip, insn)?),
                Opcode::Shift | Opcode::Pop => go_to!(elements::remove_end(ip, insn)?),

                Opcode::PushEither => lists::push_either(ip, insn)?,
                Opcode::PushElement => lists::push_element(ip, insn)?,
                Opcode::PushArray | Opcode::PushHash => lists::push_container(ip, insn)?,
                Opcode::PushRange => lists::push_range(ip, insn)?,
                Opcode::PushBlock => {
                    let start = ip.cursor.jumped(insn.a).index_in(ip.frame().linked());
                    ip.push(start.into());
                }
                Opcode::Slice => lists::slice(ip, insn)?,
                Opcode::ListSlice => lists::list_slice(ip)?,
                Opcode::Repeat => lists::repeat(ip, insn)?,
                Opcode::Settle => ip.settle(ip.open_list_start(insn.a))?,
                Opcode::Cells => lists::make_cells(ip, ip.open_list_start(insn.a)),
                Opcode::Unmark => drop(ip.marks.pop()),
                Opcode::LastOfList | Opcode::EndList => lists::end(ip, insn)?,
                Opcode::Unpack => lists::unpack(ip, insn)?,
                Opcode::Fill => lists::fill(ip, insn)?,
                Opcode::StoreSlice => lists::store_slice(ip, insn)?,
                Opcode::AssignList => lists::assign(ip, insn)?,
                Opcode::AnonArray => lists::anonymous_array(ip, insn)?,
                Opcode::AnonHash => lists::anonymous_hash(ip, insn)?,

                Opcode::LoopArray => loops::over_array(ip, insn)?,
                Opcode::LoopList => loops::over_list(ip, insn),
                Opcode::LoopRange => loops::over_range(ip, insn)?,
                Opcode::LoopExit => return Err(unwind::exit_loop(ip, insn)?),

                Opcode::EnterScope => unwind::enter_scope(ip, insn)?,
                Opcode::LeaveScope => unwind::leave_scope(ip, insn)?,
                Opcode::SaveRegisters | Opcode::Defer => unwind::save(ip, insn),
                Opcode::EnterTry => unwind::enter_try(ip, insn)?,
                Opcode::LeaveTry => unwind::leave_try(ip, insn)?,
                Opcode::Operands => {}
            }
            continue 'next;
        };
        go_to!(elements::follow(ip, insn, seen)?);
    }
}
