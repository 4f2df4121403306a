//! Triangular solves, and batches of banded systems.

use sparsely_gpu::{self as gpu, Buffer, DenseBuffer};
use sparsely_std::descriptor::{DiagType, GpsvInterleavedAlgorithm, Operation, SpsvAlgorithm};
use sparsely_std::{DenseVec, GpsvPlan, GtsvPlan, Interleaved, Scalar, SolveOptions, SolvePlan};
use sparsely_std::{Real, SparseFormat, heap};

use super::case::{Case, call};
use super::row::Row;
use crate::compute::{Stored, any_width};
use crate::failure::Failure;

impl<T: Scalar> Case<'_, T> {
    /// SpSM for this many `sides`, or without any SpSV.
    pub fn solve(&self, format: SparseFormat, sides: Option<usize>) -> Result<Row, Failure> {
        let (Self { flags, chosen, alpha, .. }, settings) = (*self, &self.context.settings);
        let options = (SolveOptions::from(chosen.uplo).diag_type(chosen.diag))
            .operation(chosen.operation_a)
            .analysis_policy(chosen.apolicy);
        let a = &self.matrix((flags.m, flags.m), true, format)?;
        let (m, nnz, count) = (a.shape().0, a.values().len(), sides.unwrap_or(1));
        let operation_b = sides.map_or(Operation::None, |_| chosen.operation_b);
        let b =
            &self.dense(operation_b.orient((m, count)), chosen.order_b.unwrap_or(chosen.order))?;
        let mut c = self.dense((m, count), chosen.order_c.unwrap_or(chosen.order))?;

        // The plain solve also finds a zero pivot, which a GPU would report only on request.
        let mut expected = c.clone();
        any_width!(a, a => heap::spsm(options, alpha, a, operation_b, b, &mut expected))?;
        let timed = if let Some(device) = self.device {
            let (values, b) =
                (&Buffer::from_slice(a.values(), device)?, &DenseBuffer::from_host(b, device)?);
            let plan = || any_width!(a, a => gpu::SolvePlan::new(a.pattern(), options, device));
            if sides.is_some() {
                self.time(&mut DenseBuffer::from_host(&c, device)?, &|| {
                    let mut plan = plan()?;
                    Ok(call(move |c| plan.spsm(alpha, values, operation_b, b, c)))
                })
            } else {
                self.time(&mut Buffer::zeros(m, device)?, &|| {
                    let mut plan = plan()?;
                    Ok(call(move |y| plan.spsv(alpha, values, b.values(), y)))
                })
            }
        } else {
            self.time(&mut c, &|| {
                let mut plan = any_width!(a, a => SolvePlan::new(a.pattern(), options, settings))?;
                Ok(call(move |c: &mut DenseVec<T>| match sides {
                    Some(_) => plan.spsm(alpha, a.values(), operation_b, b, c),
                    None => plan.spsv(alpha, a.values(), b.values(), c.values_mut()),
                }))
            })
        };
        let row = self.verified(timed?, || Ok(expected.into_parts().1))?;

        let row = row.sizes(["M", "nnz_A"], [m, nnz]);
        let flops = 2 * nnz + m + if chosen.diag == DiagType::Unit { 0 } else { m };
        let bytes = self.pattern_bytes(format, (m, m), nnz) + (2 * m + nnz) as f64 * Self::VALUE;
        Ok((sides.into_iter().fold(row, |row, sides| row.with("nrhs", sides)))
            .real("alpha", chosen.alpha)
            .with("Algorithm", SpsvAlgorithm::Default)
            .flops(count as f64 * flops as f64)
            .bytes(count as f64 * bytes))
    }

    pub fn gtsv(&self) -> Result<Row, Failure> {
        let (algorithm, (layout, diagonals, mut x)) =
            (self.chosen.gtsv_interleaved_alg, self.systems::<3>()?);
        let diagonals = diagonals.each_ref().map(Vec::as_slice);
        let timed = if let Some(device) = self.device {
            let diagonals = &upload(diagonals, device)?;
            self.time(&mut Buffer::from_slice(&x, device)?, &|| {
                let mut plan = gpu::GtsvPlan::new(algorithm, layout, device)?;
                Ok(call(move |x| plan.run(diagonals.each_ref(), x)))
            })
        } else {
            self.time(&mut x.clone(), &|| {
                let mut plan = GtsvPlan::new(algorithm, layout, &self.context.settings)?;
                Ok(call(move |x: &mut Vec<T>| plan.run(diagonals, x)))
            })
        };
        let row = self.verified(timed?, || {
            Ok(heap::gtsv_interleaved(algorithm, layout, diagonals, &mut x).map(|()| x)?)
        })?;
        Ok(Self::banded_row(row, layout, 5.0))
    }

    pub fn gpsv(&self) -> Result<Row, Failure> {
        let (algorithm, (layout, diagonals, mut x)) =
            (GpsvInterleavedAlgorithm::Default, self.systems::<5>()?);
        let diagonals = diagonals.each_ref().map(Vec::as_slice);
        let timed = if let Some(device) = self.device {
            let diagonals = &upload(diagonals, device)?;
            self.time(&mut Buffer::from_slice(&x, device)?, &|| {
                let mut plan = gpu::GpsvPlan::new(algorithm, layout, device)?;
                Ok(call(move |x| plan.run(diagonals.each_ref(), x)))
            })
        } else {
            self.time(&mut x.clone(), &|| {
                let mut plan = GpsvPlan::new(algorithm, layout, &self.context.settings)?;
                Ok(call(move |x: &mut Vec<T>| plan.run(diagonals, x)))
            })
        };
        let row = self.verified(timed?, || {
            Ok(heap::gpsv_interleaved(algorithm, layout, diagonals, &mut x).map(|()| x)?)
        })?;
        Ok(Self::banded_row(row, layout, 7.0))
    }

    /// Systems near the identity, so that solving in place again and again stays in range.
    fn systems<const N: usize>(&self) -> Result<Systems<T, N>, Failure> {
        let (rows, count) = (self.flags.m, self.chosen.batch_count);
        let layout = Interleaved::with_stride(rows, count, self.chosen.batch_stride.max(count))?;
        let x = self.vector(layout.slots())?;
        let diagonals = std::array::from_fn(|band| {
            let slope = T::from_real(Real::from_f64((band as f64 - (N / 2) as f64) / 256.0));
            let element = |(slot, &size): (usize, &T)| {
                let col = (slot / layout.stride() + band).checked_sub(N / 2);
                let value = if band == N / 2 { T::ONE } else { slope * size };
                col.filter(|&col| col < rows).map_or(T::ZERO, |_| value)
            };
            x.iter().enumerate().map(element).collect()
        });
        Ok((layout, diagonals, x))
    }

    fn banded_row(row: Row, layout: Interleaved, arrays: f64) -> Row {
        let (rows, count) = (layout.rows(), layout.count());
        row.sizes(["M", "batch_count", "batch_stride"], [rows, count, layout.stride()])
            .bytes(arrays * rows as f64 * count as f64 * Self::VALUE)
    }
}

/// A layout, its diagonals and its right-hand sides.
type Systems<T, const N: usize> = (Interleaved, [Vec<T>; N], Vec<T>);

fn upload<T: Scalar, const N: usize>(
    diagonals: [&[T]; N],
    device: &gpu::Device,
) -> Result<[Buffer<T>; N], Failure> {
    let buffers = diagonals.iter().map(|diagonal| Buffer::from_slice(diagonal, device));
    let mut buffers = buffers.collect::<Result<Vec<_>, _>>()?;
    Ok(std::array::from_fn(|_| buffers.remove(0)))
}
