//! `zip` and `mesh`: several arrays, read side by side.

use alloc::vec::Vec;
use libprt::{Args, Array, Interp, Res, Value, die};

pub fn zip(ip: &mut Interp, args: Args) -> Res<Value> {
    push_rows(ip, args, usize::max, false)
}

pub fn zip_shortest(ip: &mut Interp, args: Args) -> Res<Value> {
    push_rows(ip, args, usize::min, false)
}

pub fn mesh(ip: &mut Interp, args: Args) -> Res<Value> {
    push_rows(ip, args, usize::max, true)
}

pub fn mesh_shortest(ip: &mut Interp, args: Args) -> Res<Value> {
    push_rows(ip, args, usize::min, true)
}

fn push_rows(ip: &mut Interp, args: Args, choose_len: fn(usize, usize) -> usize, is_flat: bool) -> Res<Value> {
    let mut columns = Vec::new();
    for value in ip.take_args(args) {
        let Some(array) = value.as_array() else {
            die!(ip, "Expected an ARRAY reference to {}", if is_flat { "mesh" } else { "zip" })
        };
        columns.push(ip.array_values(array)?);
    }
    for index in 0..columns.iter().map(Vec::len).reduce(choose_len).unwrap_or(0) {
        let row = columns.iter_mut().map(|column| column.get_mut(index).map_or(Value::UNDEF, Value::take));
        if is_flat {
            ip.push_all(row);
        } else {
            ip.push(Array::from(row.collect::<Vec<_>>()).into_reference());
        }
    }
    Ok(Value::PUSHED)
}
