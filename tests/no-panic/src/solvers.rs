//! The iterative solvers, their preconditioners, and `LDLᵀ`.

use sparsely_core::solvers::*;
use sparsely_core::{CsrRef, Index, Scalar, SparseRef};

use crate::{any, keep};

pub fn all<T: Scalar, I: Index>() {
    methods::<T, I>();
    preconditioners::<T, I>();
    ldlt::<T, I>();
}

fn vectors<T, const N: usize>() -> &'static mut [&'static mut [T]; N] {
    any()
}

fn methods<T: Scalar, I: Index>() {
    let (space, mut a) = (&mut Slices::<T>::new(), any::<&SparseRef<'_, T, I>>());
    keep!(cg(space, a, Identity, any(), any(), vectors(), any()));
    keep!(minres(space, a, Identity, any(), any(), vectors(), any()));
    keep!(bicgstab(space, a, Identity, any(), any(), vectors(), any()));
    keep!(gmres(space, a, Identity, any(), any(), any::<&mut [&mut [T]]>(), any(), any()));
    keep!(lsqr(space, a, any(), any(), vectors(), vectors(), any()));
    keep!(refine(space, a, Identity, any(), any(), vectors(), any()));
    keep!(space.dots(any(), any()), a.apply_adjoint(any(), any()), norm::<T>(any()));
    keep!(gmres_workspace(any()));
}

fn preconditioners<T: Scalar, I: Index>() {
    let (space, a, storage) = (&mut Slices::<T>::new(), any::<CsrRef<'_, T, I>>, any::<&mut [T]>);
    keep!(Jacobi::new(any::<&SparseRef<'_, T, I>>(), storage()).map(Jacobi::absolute));
    keep!(any::<Jacobi<&mut [T]>>().precondition(space, any(), any()));

    let mut ic = any::<Ic0<&[I], &[I], &mut [T]>>();
    keep!(Ic0::new(a(), storage()), Ic0::unshifted(a(), storage()));
    keep!(ic.precondition(space, any(), any()), ic.shift(), ic.small_pivot(any()));

    let mut ilu = any::<Ilu0<&[I], &[I], &mut [T]>>();
    keep!(Ilu0::new(a(), storage()), Ilu0::boosted(a(), any(), storage()));
    keep!(ilu.precondition(space, any(), any()), ilu.small_pivot(any()));
}

fn ldlt<T: Scalar, I: Index>() {
    let pattern = any::<&SparseRef<'_, T, I>>().pattern();
    keep!(EliminationTree::new(pattern, any(), any::<&[I]>(), any()));
    keep!(any::<EliminationTree<'_>>().analyse::<I>(any()));
    keep!(LdltAnalysis::<I>::from_raw(any(), any(), any()), Ldlt::<T, I>::from_raw(any(), any()));
    keep!(any::<LdltAnalysis<'_, I>>().factor::<T>(any(), any(), any(), any()));

    let ldlt = any::<Ldlt<'_, T, I>>();
    keep!(ldlt.solve_in_place(any()), ldlt.inertia(), Regularisation::<T::Real>::new(any()));
    keep!(ldlt.solve_refined(any(), any(), any(), vectors(), any()));
}
