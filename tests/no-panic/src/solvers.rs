//! The iterative solvers.

use sparsely_core::solvers::*;
use sparsely_core::{Index, Scalar, SparseRef};

use crate::{any, keep};

pub fn all<T: Scalar, I: Index>() {
    let (space, mut a) = (&mut Slices::<T>::new(), any::<&SparseRef<'_, T, I>>());
    keep!(cg(space, a, Identity, any(), any(), any::<&mut [&mut [T]; 3]>(), any()));
    keep!(space.dots(any(), any()), a.apply_adjoint(any(), any()), norm::<T>(any()));
}
