use sparsely_core::descriptor::*;
use sparsely_core::{Conversion, CsrVec, Error, Scalar, SparseFormat};

use crate::Outcome;

macro_rules! descriptors {
    ($($name:ident)+) => {
        fn descriptors() -> Outcome {
            $(
                let first: $name = $name::ALL[0];
                let _: [$name; 2] = [first.as_str().parse()?, first.number().try_into()?];
                first.to_string();
            )+
            Ok(())
        }
    };
}

descriptors! {
    MatrixInitKind MatrixInit IndexType DataType IndexBase Operation MatrixType DiagType FillMode
    StorageMode Action HybPartition AnalysisPolicy SolvePolicy Direction Order Format SddmmAlgorithm
    SpmvAlgorithm SpsvAlgorithm SpsmAlgorithm SpmmAlgorithm SpgemmAlgorithm SparseToDenseAlgorithm
    DenseToSparseAlgorithm GtsvInterleavedAlgorithm GpsvInterleavedAlgorithm
}

fn others(a: CsrVec<f64>, error: Error) {
    let _: (usize, DataType) = (CATALOGUE.len(), f64::DATA_TYPE);
    let _: StorageMode = a.pattern().storage_mode();
    let _ = (Conversion::new().hyb_width(3), SparseFormat::Hyb);
    if let Error::Unsupported { what, with } = error {
        println!("{what} {with}");
    }
}
