use arbitrary::{Result, Unstructured};
use sparsely_std::descriptor::Operation;
use sparsely_std::fuzzing::*;
use sparsely_std::*;

fn inputs(bytes: &mut Unstructured<'_>) -> Result<()> {
    type M = CsrVec<f64>;
    let _: (CooVec<f32>, CooAosVec<i8>, M, CscVec<Complex<f64>, u16, u64>) = bytes.arbitrary()?;
    let _: (EllVec<f64>, BlockedEllVec<f64>, HybVec<f64>) = bytes.arbitrary()?;
    let _: (DenseVec<f64>, SparseVec<f64>) = bytes.arbitrary()?;
    let _: (Square<M>, DiagonallyDominant<M>, PositiveDefinite<M>) = bytes.arbitrary()?;
    let _: (LowerTriangular<M>, UpperTriangular<M>) = bytes.arbitrary()?;
    let _: (Operation, SparseFormat, Symmetry, SolveOptions) = bytes.arbitrary()?;
    let file: MatrixMarket = bytes.arbitrary()?;
    let _: (&str, &CooVec<Complex<f64>>) = (file.text(), file.matrix());
    Ok(())
}
