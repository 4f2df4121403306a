use sparsely_core::descriptor::Operation;
use sparsely_core::io_0_7::{self, ReadError, Reader};
use sparsely_core::mtx::ParseOptions;
use sparsely_core::{
    Assembly, CooFixed, Csr, DenseMut, DenseRef, Interleaved, Symmetry, quantised,
};

use crate::Outcome;
use crate::layer::LAYER;

type Workspace = [f32; Interleaved::new(12, 1).gtsv_workspace()];

fn layer(inputs: DenseRef<'_, i8>, mut sums: DenseMut<'_, i32>) -> Outcome {
    Ok(quantised::spmm(Operation::None, &LAYER, &inputs, &mut sums)?)
}

fn assemble(coo: CooFixed<f32, u16, 48>, arrays: (&mut [u16], &mut [u16], &mut [f32])) -> Outcome {
    let _: Csr<_, _, _> = Assembly::new().assemble_in(&coo, arrays.0, arrays.1, arrays.2)?;
    Ok(())
}

async fn transfer(source: &[u8], sink: &mut [u8], mut coo: CooFixed<f32, u16, 48>) -> Outcome {
    let buffer = &mut [0; 16];
    let reader = Reader::new(source, buffer, ParseOptions::new()).longest_number::<32>();
    match reader.load_async(&mut coo).await {
        Err(ReadError::Parse(_) | ReadError::Capacity { needed: 47 }) => {}
        Err(ReadError::IndexOverflow { shape: (_, _) }) | _ => {}
    }
    io_0_7::write(&mut *sink, &coo, Symmetry::General)?;
    Ok(io_0_7::write_async(sink, &coo, Symmetry::General).await?)
}
