//! A pattern without its types, so that an analysis is compiled once for all of them.

use crate::host::descriptor::Operation;
use crate::host::internal::{Operator, Term};
use crate::host::{AnyPattern, Index, Pattern};

pub(crate) trait Walk {
    fn shape(&self) -> (usize, usize);

    fn slots(&self) -> usize;

    /// Calls `visit` with each entry of `op(A)`, in the order of the format.
    fn for_each_term(&self, operator: Operator, visit: &mut dyn FnMut(Term));

    /// The same for the entries as they are stored.
    fn for_each_entry(&self, visit: &mut dyn FnMut(Term)) {
        self.for_each_term(Operator::general(Operation::None), visit);
    }
}

impl<O: Index, I: Index> Walk for AnyPattern<&[O], &[I]> {
    fn shape(&self) -> (usize, usize) {
        Pattern::shape(self)
    }

    fn slots(&self) -> usize {
        Pattern::slots(self)
    }

    fn for_each_term(&self, operator: Operator, visit: &mut dyn FnMut(Term)) {
        operator.for_each_term(self, visit);
    }
}
