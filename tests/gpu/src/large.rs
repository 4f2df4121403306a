//! Matrices of many tiles, windows and levels, which a dense model could not hold, against `core`.

use sparsely_gpu::host::descriptor::{FillMode, IndexBase, Operation, Order};
use sparsely_gpu::host::descriptor::{SpmmAlgorithm, SpmvAlgorithm};
use sparsely_gpu::host::{self, Coo, CooPattern, Dense, DensePattern, SparseRef, Spgemm};
use sparsely_gpu::host::{SpgemmValues, SpmmOptions, SpmvOptions};
use sparsely_gpu::{Buffer, DenseBuffer, Device, Error};
use sparsely_gpu::{PackedSpmvPlan, SolvePlan, SpgemmPlan, SpmmPlan, SpmvPlan};
use sparsely_suite::same_bits;

use crate::matrices::{self, Matrix, agree, numbers};

/// Checks matrices whose sizes grow with `scale`.
pub fn check(device: &Device, scale: usize) -> Result<(), Error> {
    for a in [matrices::stencil([9, 8, 7 * scale], 3, 1), matrices::power_law(1500 * scale, 0.5)] {
        products(device, &a)?;
        solve(device, &a)?;
        square(device, &a)?;
    }
    products(device, &windows(scale))
}

/// Rows of about a tile each, whose columns fill 1 to 40 windows, and runs of empty rows.
fn windows(scale: usize) -> Matrix {
    let (mut offsets, mut cols, mut rng) = (vec![0], Vec::new(), fastrand::Rng::with_seed(1));
    for row in 0..40 * scale {
        let len = rng.usize(1000..1050);
        cols.extend((0..len).map(|k| (k % (1 + row % 40) * 2048 + rng.usize(..2048)) as u32));
        offsets.extend(std::iter::repeat_n(cols.len() as u32, if row % 16 == 0 { 700 } else { 1 }));
    }
    let (shape, values) = ((offsets.len() - 1, 40 * 2048), numbers(cols.len()));
    let pattern = host::CsrPattern::new(shape, IndexBase::Zero, offsets, cols).unwrap();
    Matrix::new(pattern, values).unwrap()
}

/// Runs `work` twice, and checks that it gives `expected`, with the same bits if `repeatable`.
fn twice(
    what: impl std::fmt::Debug,
    (expected, repeatable): (&[f64], bool),
    mut work: impl FnMut() -> Result<Vec<f64>, Error>,
) -> Result<(), Error> {
    let (first, second) = (work()?, work()?);
    assert!(agree(&first, expected), "{what:?} is wrong");
    assert!(!repeatable || same_bits(&first, &second), "{what:?} is not repeatable");
    Ok(())
}

fn products(device: &Device, csr: &Matrix) -> Result<(), Error> {
    let (rows, cols): (Vec<_>, _) = csr.entries().map(|at| (at.row as u32, at.col as u32)).unzip();
    let coo = Coo::new(CooPattern::new(csr.shape(), IndexBase::Zero, rows, cols)?, csr.values())?;
    let values = Buffer::from_slice(csr.values(), device)?;
    for a in [csr.as_any(), coo.as_any()] {
        for &algorithm in SpmvAlgorithm::ALL {
            spmv(device, a, &values, SpmvOptions::new().algorithm(algorithm))?;
        }
        for &algorithm in &SpmmAlgorithm::ALL[1..] {
            spmm(device, a, &values, algorithm, Order::Row)?;
        }
    }
    spmv(device, csr.as_any(), &values, Operation::Transpose.into())?;
    Order::ALL
        .iter()
        .try_for_each(|&order| spmm(device, csr.as_any(), &values, SpmmAlgorithm::Default, order))
}

fn spmv(
    device: &Device,
    a: SparseRef<'_, f64>,
    values: &Buffer<f64>,
    options: SpmvOptions,
) -> Result<(), Error> {
    if options.for_pattern(a.pattern()).is_err() {
        return Ok(());
    }
    let (x, old) = options.vector_lengths(a.shape());
    let (x, old) = (numbers(x), numbers(old));
    let mut expected = old.clone();
    host::spmv(options, 0.5, &a, &x, -2.0, &mut expected)?;
    let (mut plan, x) =
        (SpmvPlan::new(a.pattern(), options, device)?, Buffer::from_slice(&x, device)?);
    let mut y = Buffer::from_slice(&old, device)?;
    PackedSpmvPlan::new(&a, options, device)?.run(0.5, &x, -2.0, &mut y)?;
    let packed = y.to_vec()?;
    twice(options, (&expected, true), || {
        y.upload(&old)?;
        plan.run(0.5, values, &x, -2.0, &mut y)?;
        y.to_vec().inspect(|y| assert!(same_bits(y, &packed), "packing changed {options:?}"))
    })
}

fn spmm(
    device: &Device,
    a: SparseRef<'_, f64>,
    values: &Buffer<f64>,
    algorithm: SpmmAlgorithm,
    order: Order,
) -> Result<(), Error> {
    let options = SpmmOptions::new().algorithm(algorithm);
    if options.check_format(host::SparsePattern::format(a.pattern())).is_err() {
        return Ok(());
    }
    let dense = |rows| Dense::new(DensePattern::new((rows, 3), order)?, numbers(rows * 3));
    let (b, old) = (dense(a.shape().1)?, dense(a.shape().0)?);
    let mut expected = old.clone();
    host::spmm(options, 0.5, &a, &b, -2.0, &mut expected)?;
    let (mut plan, b) =
        (SpmmPlan::new(a.pattern(), options, device)?, DenseBuffer::from_host(&b, device)?);
    twice(options, (expected.values(), !algorithm.as_str().contains("atomic")), || {
        let mut c = DenseBuffer::from_host(&old, device)?;
        plan.run(0.5, values, &b, -2.0, &mut c)?;
        c.values().to_vec()
    })
}

fn solve(device: &Device, a: &Matrix) -> Result<(), Error> {
    let (size, values) = (a.shape().0, Buffer::from_slice(a.values(), device)?);
    for &fill in FillMode::ALL {
        let (x, mut expected) = (numbers(size), vec![0.0; size]);
        host::spsv(fill, 0.5, a, &x, &mut expected, &mut [])?;
        let (x, mut y) = (Buffer::from_slice(&x, device)?, Buffer::zeros(size, device)?);
        let mut plan = SolvePlan::new(a.pattern(), fill, device)?;
        twice(fill, (&expected, true), || {
            plan.spsv(0.5, &values, &x, &mut y).and_then(|()| y.to_vec())
        })?;

        // This NaN has the bits that mark an unknown as not yet found, so it could hang the solve.
        let marked = Buffer::from_slice(&vec![f64::from_bits(u64::MAX); size], device)?;
        plan.spsv(1.0, &values, &marked, &mut y)?;
        assert!(y.to_vec()?.iter().all(|y| y.is_nan()));
    }
    Ok(())
}

fn square(device: &Device, a: &Matrix) -> Result<(), Error> {
    let (product, workspace) = (Spgemm::new(a.pattern(), a.pattern())?, &mut vec![0; a.shape().1]);
    let on_host =
        product.count(Vec::<u32>::new(), workspace)?.symbolic(Vec::<u32>::new(), workspace)?;
    let mut expected = vec![0.0; on_host.pattern().indices().len()];
    on_host.numeric(SpgemmValues::new(0.5, a.values(), a.values()), &mut expected, workspace)?;

    let mut plan = SpgemmPlan::new(product, device)?;
    assert!(&plan.to_pattern()? == on_host.pattern(), "the pattern of the square is wrong");
    let (values, mut c) =
        (Buffer::from_slice(a.values(), device)?, Buffer::zeros(plan.slots(), device)?);
    twice("the square", (&expected, true), || {
        plan.run(sparsely_gpu::SpgemmValues::new(0.5, &values, &values), &mut c)
            .and_then(|()| c.to_vec())
    })
}
