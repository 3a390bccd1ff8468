//! Instances of the classes that `class` declares.
//!
//! One is a cell that holds an array itself, not a reference, which no Perl variable can. So nothing can dereference it.

use super::{Array, Scalar, Value};
use alloc::vec::Vec;

impl Value {
    /// A reference to a new instance, yet to be blessed, whose fields are these variables.
    pub fn new_instance(fields: Vec<Self>) -> Self {
        Scalar::new(Array::from(fields).into_thing()).into_reference()
    }

    /// The fields of the instance that this refers to.
    #[inline]
    pub fn instance_fields(&self) -> Option<&Array> {
        Scalar::stored(self.as_ref()?).as_thing()
    }
}
