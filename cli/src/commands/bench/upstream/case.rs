//! One command line's operands, and the timing of its calls.

use sparsely_gpu::{BatchBuffer, Buffer, DenseBuffer, Device};
use sparsely_std::descriptor::{
    HybPartition, IndexBase, MatrixInit, MatrixType, Order, StorageMode,
};
use sparsely_std::generate::RandomOptions;
use sparsely_std::{Batch, Block, Conversion, CsrPattern, CsrVec, DensePattern, DenseVec, Index};
use sparsely_std::{
    Error, Matrix, MatrixFactory, Pattern, ReadOptions, Real, Scalar, SparseFormat, StorageMut,
};

use super::super::kernels::operand;
use super::super::timing::{Measurement, Times, checksum, once};
use super::flags::{Descriptors, Flags};
use super::row::{Row, compare};
use crate::compute::{Stored, Widths, from_csr, in_widths, scalar};
use crate::failure::Failure;
use crate::input::{Context, Operand};

const WARM_UP_CALLS: usize = 2;

/// A case with values `T`.
#[derive(Clone, Copy)]
pub struct Case<'a, T> {
    pub flags: &'a Flags,
    pub chosen: &'a Descriptors,
    pub context: &'a Context,
    pub device: Option<&'a Device>,
    pub widths: Widths,
    pub alpha: T,
    pub beta: T,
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

impl<T: Scalar> Output<T> for DenseVec<T> {
    fn fetch(&self) -> Result<Vec<T>, Failure> {
        Ok(self.values().to_vec())
    }
}

impl<T: Scalar> Output<T> for Batch<DensePattern, Vec<T>> {
    fn fetch(&self) -> Result<Vec<T>, Failure> {
        Ok(self.values().to_vec())
    }
}

impl<T: Scalar> Output<T> for Stored<T> {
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

impl<T: Scalar> Output<T> for BatchBuffer<T> {
    fn fetch(&self) -> Result<Vec<T>, Failure> {
        self.values().fetch()
    }
}

/// One call of the function under test, which writes an `R`. It owns its plan.
pub type Call<'a, R> = Box<dyn FnMut(&mut R) -> Result<(), Failure> + 'a>;

/// Makes a [`Call`] of a closure.
pub fn call<'a, R, E: Into<Failure>>(
    mut run: impl FnMut(&mut R) -> Result<(), E> + 'a,
) -> Call<'a, R> {
    Box::new(move |output| run(output).map_err(E::into))
}

/// The times of a function, and what its first call gave.
pub struct Timed<T> {
    measurement: Measurement,
    first: Vec<T>,
}

impl<T> Timed<T> {
    pub fn into_row(self) -> Row {
        Row::new(self.measurement)
    }
}

impl<'a, T: Scalar> Case<'a, T> {
    pub fn new(
        flags: &'a Flags,
        context: &'a Context,
        device: Option<&'a Device>,
    ) -> Result<Self, Failure> {
        let (chosen, widths) = (&flags.descriptors, flags.widths());
        let (alpha, beta) =
            (scalar("--alpha", chosen.alpha.into())?, scalar("--beta", chosen.beta.into())?);
        Ok(Self { flags, chosen, context, device, widths, alpha, beta })
    }

    /// The size in bytes of a value.
    pub const VALUE: f64 = size_of::<T>() as f64;

    /// The sizes in bytes of an offset and of an index.
    pub fn index_sizes(&self) -> [f64; 2] {
        match self.widths {
            Widths::Narrow => [4.0, 4.0],
            Widths::WideOffsets => [8.0, 4.0],
            Widths::Wide => [8.0, 8.0],
        }
    }

    /// 1 if beta is not zero, as upstream's formulas count it.
    pub fn reads_output(&self) -> f64 {
        f64::from(self.chosen.beta != 0.0)
    }

    /// The bytes of the pattern of `entries` entries in `format`.
    pub fn pattern_bytes(
        &self,
        format: SparseFormat,
        (rows, cols): (usize, usize),
        entries: usize,
    ) -> f64 {
        let ([offset, index], entries) = (self.index_sizes(), entries as f64);
        match format {
            SparseFormat::Coo | SparseFormat::CooAos => 2.0 * entries * index,
            SparseFormat::Ell => entries * index,
            SparseFormat::Csc => (cols + 1) as f64 * offset + entries * index,
            _ => (rows + 1) as f64 * offset + entries * index,
        }
    }

    /// Opens the matrix that the flags name, and hands it to `load`. Only a random one has `shape`.
    pub fn with_source<M>(
        &self,
        shape: (usize, usize),
        full_rank: bool,
        load: impl FnOnce(Operand<'_>) -> Result<M, Failure>,
    ) -> Result<M, Failure> {
        let (init, path) = self.flags.source();
        load(match &path {
            Some(path) => self.context.open(path, ReadOptions::new())?,
            None => generated(init, self.flags, shape, full_rank, self.context)?,
        })
    }

    /// That matrix in `format`, with its rows reversed if it is to be unsorted.
    pub fn matrix(
        &self,
        shape: (usize, usize),
        full_rank: bool,
        format: SparseFormat,
    ) -> Result<Stored<T>, Failure> {
        let csr = self.with_source(shape, full_rank, |source| match self.chosen.storage {
            StorageMode::Unsorted => {
                Ok(in_widths!(self.widths, from_csr(reversed(source.load()?)?))?)
            }
            _ => Stored::load_csr(source, self.widths),
        })?;
        Ok(csr.convert(self.conversion(self.chosen.base_a)?, format)?)
    }

    pub fn conversion(&self, base: IndexBase) -> Result<Conversion, Failure> {
        let Descriptors { blockdim, direction, hybpart, hybellwidth, storage, .. } = *self.chosen;
        let block =
            Block::new(blockdim, direction).map_err(|error| Failure::Usage(error.to_string()))?;
        let conversion =
            self.context.settings.conversion().base(base).storage_mode(storage).block(block);
        Ok(match hybpart {
            HybPartition::User => conversion.hyb_width(hybellwidth),
            _ => conversion.hyb_partition(hybpart),
        })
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
            let factor = T::from_real(Real::from_f64(1.0 + (number % 5) as f64 / 4.0));
            copy.iter_mut().zip(values).for_each(|(to, &value)| *to = factor * value);
        }
        Ok(all)
    }

    /// Makes a plan, calls it twice to warm up, and then times its calls.
    pub fn time<'b, R: Output<T>>(
        &self,
        output: &mut R,
        plan: &dyn Fn() -> Result<Call<'b, R>, Failure>,
    ) -> Result<Timed<T>, Failure> {
        let (setup, mut call) = once(plan)?;
        call(output)?;
        let first = output.fetch()?;
        let times = self.repeat(&mut || call(output))?;
        let measurement = Measurement { times, setup, checksum: checksum(&output.fetch()?) };
        Ok(Timed { measurement, first })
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
    pub fn verified(
        &self,
        timed: Timed<T>,
        expected: impl FnOnce() -> Result<Vec<T>, Failure>,
    ) -> Result<Row, Failure> {
        if self.flags.verify == 1 {
            compare(&timed.first, &expected()?)?;
        }
        Ok(timed.into_row())
    }
}

fn generated(
    init: MatrixInit,
    flags: &Flags,
    shape: (usize, usize),
    full_rank: bool,
    context: &Context,
) -> Result<Operand<'static>, Failure> {
    let mut factory = (MatrixFactory::new().shape(shape))
        .grid([flags.dimx, flags.dimy, flags.dimz])
        .random(RandomOptions::new().full_rank(full_rank));
    if flags.descriptors.matrix_type != MatrixType::General {
        factory = factory.triangle(flags.descriptors.uplo);
    }
    let reader = factory.open(init, ReadOptions::new(), &context.settings);
    Operand::new(reader, init.as_str().as_ref(), None)
}

/// `a`, with the entries of each row in reverse order.
fn reversed<T: Scalar, I: Index, O: Index>(a: CsrVec<T, I, O>) -> Result<CsrVec<T, I, O>, Error> {
    let (pattern, mut values) = a.into_parts();
    pattern.lanes().for_each(|row| values[row].reverse());
    let (shape, (offsets, mut cols)) = (pattern.shape(), pattern.into_arrays());
    offsets.windows(2).for_each(|row| cols[row[0].to_usize()..row[1].to_usize()].reverse());
    Matrix::new(CsrPattern::new(shape, IndexBase::Zero, offsets, cols)?, values)
}
