//! One command line's operands, and the timing of its calls.

use std::marker::PhantomData;

use sparsely_gpu::{Buffer, DenseBuffer, Device};
use sparsely_std::descriptor::{HybPartition, IndexBase, MatrixType, Order, StorageMode};
use sparsely_std::generate::RandomOptions;
use sparsely_std::internal::cast;
use sparsely_std::{Block, Conversion, CsrPattern, CsrVec, DenseVec, Index, Matrix, SparseFormat};
use sparsely_std::{MatrixFactory, ReadOptions, Scalar, SparseVec, StorageMut};

use super::super::kernels::operand;
use super::super::timing::{Measurement, Times, checksum, once};
use super::flags::{Descriptors, Flags};
use super::row::{Row, compare};
use crate::context::Context;
use crate::failure::Failure;
use crate::types::scalar;

const WARM_UP_CALLS: usize = 2;

/// A case with values `T`, indices `I` and offsets `O`.
pub struct Case<'a, T, I, O> {
    pub flags: &'a Flags,
    pub chosen: &'a Descriptors,
    pub context: &'a Context,
    pub device: Option<&'a Device>,
    pub alpha: T,
    pub beta: T,
    widths: PhantomData<(I, O)>,
}

/// Where a call leaves its result.
pub trait Output<T> {
    fn fetch(&self) -> Result<Vec<T>, Failure>;
}

impl<T: Scalar> Output<T> for Vec<T> {
    fn fetch(&self) -> Result<Vec<T>, Failure> {
        Ok(self.clone())
    }
}

impl<T: Scalar, P: sparsely_std::Pattern> Output<T> for Matrix<P, Vec<T>> {
    fn fetch(&self) -> Result<Vec<T>, Failure> {
        Ok(self.values().to_vec())
    }
}

impl<T: Scalar> Output<T> for Buffer<T> {
    fn fetch(&self) -> Result<Vec<T>, Failure> {
        Ok(self.to_vec()?)
    }
}

impl<T: Scalar> Output<T> for DenseBuffer<T> {
    fn fetch(&self) -> Result<Vec<T>, Failure> {
        self.values().fetch()
    }
}

/// The times of a function, what its first call gave, and what its last one left.
pub struct Timed<T, R = ()> {
    measurement: Measurement,
    first: Vec<T>,
    pub last: R,
}

impl<T, R> Timed<T, R> {
    pub fn split(self) -> (Timed<T>, R) {
        (Timed { measurement: self.measurement, first: self.first, last: () }, self.last)
    }

    pub fn without_last(self) -> Timed<T> {
        self.split().0
    }

    pub fn into_row(self) -> Row {
        Row::new(self.measurement)
    }
}

impl<'a, T: Scalar, I: Index, O: Index> Case<'a, T, I, O> {
    pub fn new(
        flags: &'a Flags,
        context: &'a Context,
        device: Option<&'a Device>,
    ) -> Result<Self, Failure> {
        let chosen = &flags.descriptors;
        let (alpha, beta) =
            (scalar("--alpha", chosen.alpha.into())?, scalar("--beta", chosen.beta.into())?);
        Ok(Self { flags, chosen, context, device, alpha, beta, widths: PhantomData })
    }

    /// The sizes in bytes of a value, an offset and an index.
    pub const SIZES: [f64; 3] =
        [size_of::<T>() as f64, size_of::<O>() as f64, size_of::<I>() as f64];

    /// 1 if beta is not zero, as upstream's formulas count it.
    pub fn reads_output(&self) -> f64 {
        f64::from(self.chosen.beta != 0.0)
    }

    /// The bytes of the pattern of `entries` entries in `format`.
    pub fn pattern_bytes(
        format: SparseFormat,
        (rows, cols): (usize, usize),
        entries: usize,
    ) -> f64 {
        let ([_, offset, index], entries) = (Self::SIZES, entries as f64);
        match format {
            SparseFormat::Coo | SparseFormat::CooAos => 2.0 * entries * index,
            SparseFormat::Ell => entries * index,
            SparseFormat::Csc => (cols + 1) as f64 * offset + entries * index,
            _ => (rows + 1) as f64 * offset + entries * index,
        }
    }

    /// The matrix that the flags name. Only a random one has `shape`.
    pub fn matrix(
        &self,
        shape: (usize, usize),
        full_rank: bool,
    ) -> Result<CsrVec<T, I, O>, Failure> {
        let (init, path) = self.flags.source();
        if let Some(path) = path {
            return Ok(self.context.open(&path, ReadOptions::new())?.load()?);
        }
        let mut factory = (MatrixFactory::new().shape(shape))
            .grid([self.flags.dimx, self.flags.dimy, self.flags.dimz])
            .random(RandomOptions::new().full_rank(full_rank));
        if self.chosen.matrix_type != MatrixType::General {
            factory = factory.triangle(self.chosen.uplo);
        }
        Ok(factory.open(init, ReadOptions::new(), &self.context.settings)?.load()?)
    }

    pub fn conversion(&self, base: IndexBase) -> Result<Conversion, Failure> {
        let Descriptors { blockdim, direction, hybpart, hybellwidth, storage, .. } = *self.chosen;
        let block =
            Block::new(blockdim, direction).map_err(|error| Failure::Usage(error.to_string()))?;
        let conversion = (Conversion::new().base(base).storage_mode(storage).block(block))
            .max_memory(self.context.settings.get_max_memory());
        Ok(match hybpart {
            HybPartition::User => conversion.hyb_width(hybellwidth),
            _ => conversion.hyb_partition(hybpart),
        })
    }

    /// `a` in `format`, with its rows reversed if it is to be unsorted.
    pub fn store(
        &self,
        mut a: CsrVec<T, I, O>,
        format: SparseFormat,
    ) -> Result<SparseVec<T, I, O>, Failure> {
        if self.chosen.storage == StorageMode::Unsorted {
            let (shape, lanes) = (a.shape(), a.pattern().lanes().collect::<Vec<_>>());
            let (pattern, mut values) = a.into_parts();
            let (offsets, mut cols) = pattern.into_arrays();
            for lane in lanes {
                cols[lane.clone()].reverse();
                values[lane].reverse();
            }
            a = Matrix::new(CsrPattern::new(shape, IndexBase::Zero, offsets, cols)?, values)?;
        }
        Ok(self.conversion(self.chosen.base_a)?.convert_to(format, &a)?)
    }

    pub fn dense(&self, shape: (usize, usize), order: Order) -> Result<DenseVec<T>, Failure> {
        Ok(operand(shape, order, &self.context.settings)?)
    }

    pub fn vector(&self, len: usize) -> Result<Vec<T>, Failure> {
        Ok(self.dense((len, 1), Order::Column)?.into_parts().1)
    }

    /// `count` times `values`, each time with another factor, so that a mix-up would show.
    pub fn repeated(&self, values: &[T], count: usize) -> Result<Vec<T>, Failure> {
        let (len, mut all) = (values.len().saturating_mul(count), Vec::new());
        self.context.settings.check_memory((len as u64).saturating_mul(size_of::<T>() as u64))?;
        all.try_resize(len, T::ZERO)?;
        for (number, copy) in all.chunks_mut(values.len().max(1)).enumerate() {
            let factor = cast(1.0 + (number % 5) as f64 / 4.0).unwrap_or(T::ONE);
            copy.iter_mut().zip(values).for_each(|(to, &value)| *to = factor * value);
        }
        Ok(all)
    }

    /// Makes a plan, calls it twice to warm up, and then times its calls.
    pub fn time<P, R: Output<T>, E: Into<Failure>>(
        &self,
        plan: impl FnOnce() -> Result<P, E>,
        mut output: R,
        mut call: impl FnMut(&mut P, &mut R) -> Result<(), E>,
    ) -> Result<Timed<T, R>, Failure> {
        let (setup, mut plan) = once(|| plan().map_err(E::into))?;
        call(&mut plan, &mut output).map_err(E::into)?;
        let first = output.fetch()?;
        let times = self.repeat(&mut || call(&mut plan, &mut output).map_err(E::into))?;
        let measurement = Measurement { times, setup, checksum: checksum(&output.fetch()?) };
        Ok(Timed { measurement, first, last: output })
    }

    /// Upstream waits for a GPU once, after all the calls. JSON needs the time of each.
    fn repeat(&self, call: &mut dyn FnMut() -> Result<(), Failure>) -> Result<Times, Failure> {
        let mut calls = |count: usize| {
            (0..count).try_for_each(|_| call())?;
            Ok(self.device.map_or(Ok(()), |device| device.stream().synchronize())?)
        };
        calls(WARM_UP_CALLS - 1)?;
        let iters = self.flags.iters;
        let (rounds, each) = if self.flags.json { (iters.max(3), 1) } else { (1, iters) };
        let times = (0..rounds).map(|_| Ok(once(|| calls(each as usize))?.0 / each));
        Ok(Times::new(times.collect::<Result<_, Failure>>()?))
    }

    /// The start of a row, once the first result is known to be what `expected` gives.
    pub fn verified<R>(
        &self,
        timed: Timed<T, R>,
        expected: impl FnOnce() -> Result<Vec<T>, Failure>,
    ) -> Result<Row, Failure> {
        if self.flags.verify == 1 {
            compare(&timed.first, &expected()?)?;
        }
        Ok(timed.into_row())
    }
}
