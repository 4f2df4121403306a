//! Validation, assembly and conversion of every format.

use sparsely_core::*;

use crate::{any, drain, keep};

pub fn all<T: Value, I: Index>() {
    let indices = any::<&[I]>;
    keep!(
        CooPattern::new(any(), any(), indices(), indices()),
        CooAosPattern::new(any(), any(), indices()),
        CsrPattern::new(any(), any(), indices(), indices()),
        CscPattern::new(any(), any(), indices(), indices()),
        EllPattern::new(any(), any(), any(), indices()),
        BlockedEllPattern::new(any(), any(), any(), any(), indices()),
        HybPattern::<&[I]>::new(any(), any()),
        any::<&AnyPattern<&[I], &[I]>>().storage_mode(),
        any::<&CooPattern<&[I]>>().storage_mode(),
        any::<&CsrPattern<&[I], &[I]>>().storage_mode(),
        any::<&mut CooFixed<T, I, 16>>().push(any(), any(), any()),
        any::<&mut FixedVec<T, 16>>().push(any()),
        FixedVec::<T, 16>::try_from(any::<&[T]>()),
    );
    drain(any::<&CsrPattern<&[I], &[I]>>().lanes());

    keep!(
        any::<CooPattern<&[I]>>().with_values::<T>(any()),
        any::<CooAosPattern<&[I]>>().with_values::<T>(any()),
        any::<CsrPattern<&[I], &[I]>>().with_values::<T>(any()),
        any::<BlockedEllPattern<&[I]>>().with_values::<T>(any()),
        any::<HybPattern<&[I]>>().with_values::<T>(any()),
    );

    let dense: &mut DenseMut<'_, T> = any();
    keep!(dense.get(any(), any()), dense.get_mut(any(), any()));
    keep!(Batch::<DensePattern, &[T]>::new(any(), any(), any(), any()));
    let batch: &mut Batch<DensePattern, &mut [T]> = any();
    keep!(batch.get(any()), batch.get_mut(any()));

    // `AnyPattern` leads to the code of each sparse format.
    from::<T, I, AnyPattern<&[I], &[I]>>();
    from::<T, I, CooPattern<FixedVec<I, 16>>>();
    from::<T, I, DensePattern>();
}

fn from<T: Value, I: Index, P: Pattern>() {
    keep!(Matrix::<P, &[T]>::new(any(), any()));
    let source: &Matrix<P, &[T]> = any();
    drain(source.entries());

    let assembly: Assembly = any();
    let csr: Result<CsrFixed<T, I, 8, 16>, _> = assembly.assemble(source);
    let csc: Result<Csc<&mut [I], &mut [I], &mut [T]>, _> =
        assembly.assemble_in(source, any(), any(), any());
    keep!(csr, csc, assembly.capacity(source.pattern()));

    let conversion: &Conversion = any();
    keep!(conversion.workspace(any(), source), conversion.sizes(any(), source, any()));
    keep!(conversion.to_dense(source, any::<&mut DenseMut<'_, T>>()));
    convert::<T, CooPattern<&mut [I]>>(source);
    convert::<T, CooAosPattern<&mut [I]>>(source);
    convert::<T, CsrPattern<&mut [I], &mut [I]>>(source);
    convert::<T, CscPattern<FixedVec<I, 8>, [I; 16]>>(source);
    convert::<T, EllPattern<&mut [I]>>(source);
    convert::<T, BlockedEllPattern<&mut [I]>>(source);
    convert::<T, HybPattern<&mut [I]>>(source);
}

fn convert<T: Value, P: ConvertTarget>(source: &Matrix<impl Pattern, &[T]>) {
    let conversion: &Conversion = any();
    keep!(conversion.convert_in::<P, &mut [T]>(source, any(), any(), any()));
    keep!(conversion.convert_pattern_in::<P>(source.pattern(), any(), any()));
}

/// The `const fn` constructors, which may also be called at run time.
pub fn constant() {
    keep!(Block::new(any(), any()), any::<Block>().covering(any()));
    keep!(DensePattern::new(any(), any()), DensePattern::with_leading(any(), any(), any()));
    macro_rules! with_indices {
        ($($index:ty),+) => {$(keep!(
            CooPattern::<&[$index]>::new_const(any(), any(), any(), any()),
            CooAosPattern::<&[$index]>::new_const(any(), any(), any()),
            CsrPattern::<&[$index], &[$index]>::new_const(any(), any(), any(), any()),
            CscPattern::<&[$index], &[$index]>::new_const(any(), any(), any(), any()),
            EllPattern::<&[$index]>::new_const(any(), any(), any(), any()),
            BlockedEllPattern::<&[$index]>::new_const(any(), any(), any(), any(), any()),
            HybPattern::<&[$index]>::new_const(any(), any(), any(), any(), any(), any()),
        );)+};
    }
    with_indices!(u16, i64);
}
