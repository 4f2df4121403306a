//! The everyday operations.

use sparsely_core::algebra::*;
use sparsely_core::*;

use crate::{any, keep};

pub fn all<T: Scalar, I: Index>() {
    let (a, a_mut) = (any::<CsrRows<'_, T, I>>, any::<&mut Csr<&[I], &[I], &mut [T]>>);
    let (selection, permutation) = (any::<Selection<'_>>, any::<&Permutation<&[I]>>);
    keep!(CsrRows::from(any::<&CsrRef<'_, T, I>>()), a().slice(any()), a().sorted());

    evaluate::<T, I>(sum(any(), a(), any(), a()));
    evaluate::<T, I>(hadamard(a(), a()));
    evaluate::<T, I>(Ok(map(a(), any::<fn(T) -> T>())));
    evaluate::<T, I>(Ok(filter(a(), any::<fn(Entry<T>) -> bool>())));
    evaluate::<T, I>(Ok(tril(a(), any())));
    evaluate::<T, I>(Ok(triu(a(), any())));
    evaluate::<T, I>(submatrix(a(), selection(), selection(), any()));
    evaluate::<T, I>(permute(a(), permutation(), permutation()));
    evaluate::<T, I>(blocks::<T, I, I>(any(), any()));
    evaluate::<T, I>(kron(a(), a()));
    evaluate::<T, I>(from_diagonals(any(), any()));

    row_counts(a()).for_each(|count| keep!(count));
    keep!(col_counts(a(), any()), diagonal(a(), any(), any()), sums(a(), any(), any()));
    keep!(norms(a(), any(), any(), any()), norm(a(), any(), any()));
    keep!(
        is_close(a(), a(), any()),
        has_symmetry(a(), any(), any()),
        is_structurally_symmetric(a())
    );
    keep!(scale(a_mut(), any(), any()), fix_unknowns(a_mut(), any(), any()));
    keep!(masked_product(a(), a(), a_mut(), any()));
    keep!(connected_components::<I>(any::<&AnyPattern<&[I], &[I]>>(), any()));

    let keep_entry = any::<fn(Entry<T>) -> bool>;
    keep!(any::<Csr<&mut [I], &mut [I], &mut [T]>>().retain(keep_entry()));
    keep!(any::<CooFixed<T, I, 16>>().retain(keep_entry()));
    let (triplets, assembled) = (any::<&CooPattern<&[I]>>(), any::<&CsrPattern<&[I], &[I]>>());
    keep!(AssemblyMap::new(triplets, any(), assembled, any::<&mut [I]>()));
    keep!(any::<&AssemblyMap<&mut [I]>>().refill::<T>(any(), any()));
}

fn evaluate<T: Scalar, I: Index>(expression: Result<impl Expression<T>, Error>) {
    if let Ok(expression) = core::hint::black_box(expression) {
        keep!(expression.evaluate_in(any::<&mut [I]>(), any::<&mut [I]>(), any::<&mut [T]>()));
    }
}
