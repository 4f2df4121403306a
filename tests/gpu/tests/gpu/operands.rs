//! Operands at the edge: patterns that were never validated, and zero or extreme pivots.

use sparsely_gpu::host::descriptor::IndexBase::Zero;
use sparsely_gpu::host::descriptor::{FillMode, GtsvInterleavedAlgorithm, Operation, Order};
use sparsely_gpu::host::{AnyPattern, CooPattern, CscPattern, CsrPattern, EllPattern, HybPattern};
use sparsely_gpu::host::{Complex, DensePattern, Interleaved, SddmmOptions, Spgemm};
use sparsely_gpu::*;

use crate::stand_in::device;

type Array = &'static [u32];

#[test]
fn no_plan_takes_a_pattern_that_is_not_valid() -> Result<(), Error> {
    let (on, shape) = (&device(Backend::Cuda), (2, 2));
    let coo = |rows: Array, cols: Array| CooPattern::assume_valid(shape, Zero, rows, cols);
    let csr = |offsets: Array, cols: Array| CsrPattern::assume_valid(shape, Zero, offsets, cols);
    let ell = EllPattern::<Array>::new(shape, Zero, 1, &[0, 1])?;
    let good = csr(&[0, 1, 2], &[0, 1]);
    let solver = SolvePlan::<f64>::new(&good, FillMode::Lower, on)?;
    let is_refused = |error: Option<Error>| matches!(error, Some(Error::Matrix(_)));

    for pattern in &[
        AnyPattern::Coo(coo(&[2], &[0])),
        AnyPattern::Coo(coo(&[0], &[2])),
        AnyPattern::Coo(coo(&[0, 1], &[0])),
        AnyPattern::Csr(csr(&[0, 1, 2], &[0, 2])),
        AnyPattern::Csr(csr(&[0, 1, 9], &[0, 1])),
        AnyPattern::Csr(csr(&[0, 2, 1], &[0])),
        AnyPattern::Csr(csr(&[0, 1], &[0])),
        AnyPattern::Csr(csr(&[], &[])),
        AnyPattern::Csc(CscPattern::<Array, Array>::assume_valid(
            shape,
            Zero,
            &[0, 1, 1, 2],
            &[0, 1],
        )),
        AnyPattern::Hyb(HybPattern::new(ell, coo(&[7], &[0]))?),
        AnyPattern::Hyb(HybPattern::new(ell, coo(&[0, 1], &[0]))?),
    ] {
        let mut errors = vec![
            SddmmPlan::<f64>::new(pattern, SddmmOptions::new(), on).err(),
            ToDensePlan::<f64>::new(pattern, on).err(),
            SolvePlan::<f64>::new(pattern, FillMode::Lower, on).err(),
            solver.with_options(pattern, FillMode::Lower).err(),
        ];
        for &op in Operation::ALL {
            errors.push(SpmvPlan::<f64>::new(pattern, op, on).err());
            errors.push(SpmmPlan::<f64>::new(pattern, op, on).err());
        }
        if let AnyPattern::Csr(bad) = pattern {
            let added = Spgemm::new(&good, &good)?.plus(bad)?;
            let products = [Spgemm::new(bad, &good)?, Spgemm::new(&good, bad)?, added];
            errors.extend(products.map(|product| SpgemmPlan::<f64>::new(product, on).err()));
        }
        assert!(errors.iter().cloned().all(is_refused), "{pattern:?}: {errors:?}");
    }
    Ok(())
}

#[test]
fn a_dense_matrix_with_too_many_rows_is_an_error() -> Result<(), Error> {
    let on = &device(Backend::Cuda);
    let tall = DenseBuffer::<f64>::zeros(DensePattern::new((1 << 60, 0), Order::Row)?, on)?;
    assert!(matches!(tall.to_csr::<u64, u64>(Zero, on), Err(Error::OutOfMemory { .. })));
    Ok(())
}

#[test]
fn the_output_of_a_failed_solve_is_an_error_until_it_is_checked() -> Result<(), Error> {
    let home = &device(Backend::Cuda);
    let on = &home.with_stream(Stream::new(home)?)?;
    let diagonal = CooPattern::new((2, 2), Zero, [0u32, 1], [0u32, 1])?;
    let mut plan = SolvePlan::new(&diagonal, FillMode::Lower, on)?;
    let (regular, singular) =
        (Buffer::from_slice(&[2.0, 4.0], home)?, Buffer::from_slice(&[2.0, 0.0], home)?);
    let (mut y, mut other) = (Buffer::zeros(2, home)?, Buffer::zeros(2, home)?);
    let zero_pivot = Some(host::Error::ZeroPivot { row: 1 }.into());

    plan.spsv(1.0, &regular, &regular, &mut other)?;
    plan.spsv(1.0, &singular, &regular, &mut y)?;
    assert_eq!(other.to_vec()?, [1.0, 1.0]);
    other.copy_from(&y)?;
    assert_eq!(y.to_vec().err(), zero_pivot);
    assert_eq!(other.to_vec().err(), zero_pivot);
    assert_eq!(VectorPlan::new(home)?.dot(&regular, &y).err(), zero_pivot);
    assert_eq!(plan.check().err(), zero_pivot);
    assert_eq!(y.to_vec()?, [0.0, 0.0]);

    let column = || DenseBuffer::zeros(DensePattern::new((2, 1), Order::Row)?, home);
    let mut c = column()?;
    plan.spsm(1.0, &singular, Operation::None, &column()?, &mut c)?;
    drop(plan);
    assert_eq!(c.to_host().err(), zero_pivot);
    assert_eq!(c.to_csr::<u32, u32>(Zero, home).err(), zero_pivot);
    c.upload(&[5.0, 6.0])?;
    assert_eq!(c.values().to_vec()?, [5.0, 6.0]);

    let mut banded = GtsvPlan::new(GtsvInterleavedAlgorithm::Lu, Interleaved::new(1, 2), on)?;
    banded.run([&singular; 3], &mut y)?;
    assert_eq!(y.to_vec(), Err(host::Error::Singular { system: 1, row: 0 }.into()));
    Ok(())
}

#[test]
fn a_complex_pivot_at_either_end_of_the_range_divides() -> Result<(), Error> {
    fn quotient<T: host::Scalar>(known: T, pivot: T) -> Result<T, Error> {
        let (on, one) = (&device(Backend::Cuda), CooPattern::new((1, 1), Zero, [0u32], [0u32])?);
        let (pivot, known) = (Buffer::from_slice(&[pivot], on)?, Buffer::from_slice(&[known], on)?);
        let mut y = Buffer::zeros(1, on)?;
        SolvePlan::new(&one, FillMode::Lower, on)?.spsv(T::ONE, &pivot, &known, &mut y)?;
        Ok(y.to_vec()?[0])
    }
    let (huge, single, tiny) = (Complex::new(9e307, 9e307), Complex::new(3e38f32, 3e38), 5e-324);
    assert_eq!(quotient(huge, huge)?, Complex::ONE);
    assert_eq!(quotient(single, single)?, Complex::ONE);
    assert_eq!(
        quotient(Complex::new(5.0 * tiny, 0.0), Complex::new(2.0 * tiny, tiny))?,
        Complex::new(2.0, -1.0)
    );
    Ok(())
}
