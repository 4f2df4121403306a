//! The conversions between sparse and dense, which only a device has as plans.

use sparsely_gpu::host::descriptor::IndexBase;
use sparsely_gpu::host::{self, Entry, Index, Matrix, Pattern, Scalar, SparseFormat};
use sparsely_gpu::{Buffer, DenseBuffer, Device, Error, ToDensePlan};
use sparsely_suite::plans::operand_fault;

pub fn check<T: Scalar, I: Index, O: Index>(device: &Device, one_in: usize) {
    sparsely_suite::dense::check::<T, I, O>(
        one_in,
        &|a, mut dense| {
            let values = Buffer::from_slice(a.values(), device).unwrap();
            let mut result = DenseBuffer::from_host(&dense, device).unwrap();
            let outcome = ToDensePlan::new(a.pattern(), device)
                .and_then(|mut plan| plan.run(&values, &mut result));
            result.values().download(dense.values_mut()).unwrap();
            outcome.map_err(operand_fault)
        },
        &|dense, format| {
            let dense = DenseBuffer::from_host(&dense, device).unwrap();
            match format {
                SparseFormat::Csr => entries(dense.to_csr::<O, I>(IndexBase::Zero, device)),
                SparseFormat::Csc => entries(dense.to_csc::<O, I>(IndexBase::One, device)),
                _ => entries(dense.to_coo::<I>(IndexBase::One, device)),
            }
        },
    );
}

fn entries<T: Scalar>(
    converted: Result<(impl Pattern, Buffer<T>), Error>,
) -> Result<Vec<Entry<T>>, host::Error> {
    let (pattern, values) = converted.map_err(operand_fault)?;
    Ok(Matrix::new(pattern, values.to_vec().unwrap())?.entries().collect())
}
