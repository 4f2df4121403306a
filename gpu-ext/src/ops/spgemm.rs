//! The product of two sparse matrices.

use std::marker::PhantomData;

use super::convert::{counts_to_offsets, download_pattern};
use super::pattern::{Csr, Indices, Sources, Target};
use crate::Error;
use crate::analysis::{Rows, rows_of, sorted_rows_of};
use crate::compile::Program;
use crate::host::descriptor::{IndexBase, Operation};
use crate::host::internal::{Operator, Walk};
use crate::host::{self, AnyPattern, Array, CsrPattern, Index, Scalar, Spgemm};
use crate::runtime::{Argument, Buffer, Device, Function, ScalarArgument, Span};

/// More warps than this would only queue, each with scratch of its own.
const MOST_WARPS: usize = 8192;
/// The most scratch that is taken, however large the budget, unless one warp needs more.
const AMPLE_SCRATCH: u64 = 1 << 30;

/// The factors and the values of one run of an [`SpgemmPlan`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SpgemmValues<'a, T> {
    alpha: T,
    a: &'a Buffer<T>,
    b: &'a Buffer<T>,
    addend: Option<(T, &'a Buffer<T>)>,
}

impl<'a, T: Scalar> SpgemmValues<'a, T> {
    /// The values of `alpha A B`.
    pub fn new(alpha: T, a: &'a Buffer<T>, b: &'a Buffer<T>) -> Self {
        Self { alpha, a, b, addend: None }
    }

    /// Adds those of `beta D`. With `beta` zero, `d` is not read.
    pub fn plus(self, beta: T, d: &'a Buffer<T>) -> Self {
        Self { addend: Some((beta, d)), ..self }
    }
}

/// `C = alpha A B + beta D` for one set of patterns, with the values given at each run.
///
/// Making the plan does the count and the symbolic stage on the device. Each run is the numeric
/// stage, and gives the same bits every time.
#[derive(Debug)]
pub struct SpgemmPlan<T> {
    device: Device,
    shape: (usize, usize),
    base: IndexBase,
    /// `A`, `B` and `D`. Without a `D`, the last is empty.
    operands: [(Csr, Sources); 3],
    offsets: Buffer<u64>,
    cols: Indices,
    numeric: Function,
    value: PhantomData<T>,
}

impl<T: Scalar> SpgemmPlan<T> {
    /// [`with_max_memory`](Self::with_max_memory), where the budget is the device's memory.
    ///
    /// # Errors
    /// As [`with_max_memory`](Self::with_max_memory).
    pub fn new<O: Index, I: Index>(
        product: Spgemm<'_, I, O>,
        device: &Device,
    ) -> Result<Self, Error> {
        Self::with_max_memory(product, device.info().memory, device)
    }

    /// Finds the pattern of `C`, with at most `budget` bytes for `C`, its values included, and for
    /// scratch. The scratch is a bit for each column of `C` and each row in flight, so a smaller
    /// budget only means fewer rows at a time.
    ///
    /// # Errors
    /// [`host::Error::Budget`] before anything past the budget is allocated; or memory runs out,
    /// or the compiler or the driver fails.
    pub fn with_max_memory<O: Index, I: Index>(
        product: Spgemm<'_, I, O>,
        budget: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        let ([a, b], d) =
            (product.factors().map(AnyPattern::Csr), product.addend().map(AnyPattern::Csr));
        [&a, &b].into_iter().chain(&d).try_for_each(AnyPattern::validate)?;
        Self::analyse(
            [&a, &b],
            d.as_ref().map(|d| d as &dyn Walk),
            product.get_base(),
            budget,
            device,
        )
    }

    fn analyse(
        [a, b]: [&dyn Walk; 2],
        d: Option<&dyn Walk>,
        base: IndexBase,
        budget: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        let (shape, settings) = ((a.shape().0, b.shape().1), device.settings());
        let a = rows_of(a, Operator::general(Operation::None), settings)?;
        let b = sorted_rows_of(b, settings)?;
        let d = match d {
            Some(d) => sorted_rows_of(d, settings)?,
            None => {
                let offsets = settings.zeros(shape.0 + 1)?;
                Rows { shape, offsets, cols: Vec::new(), sources: Vec::new() }
            }
        };
        let target = Target::holding(device, T::DATA_TYPE, &[&a, &b, &d]);
        let upload = |rows| Ok::<_, Error>((target.csr(rows)?, target.sources(rows)?));
        let operands = [upload(&a)?, upload(&b)?, upload(&d)?];

        let value_bytes = size_of::<T>();
        let symbolic =
            Symbolic { target: &target, operands: &operands, shape, value_bytes, budget };
        let (offsets, cols) = symbolic.run()?;
        Ok(Self {
            device: device.clone(),
            shape,
            base,
            operands,
            offsets: Buffer::from_slice(&offsets, device)?,
            cols,
            numeric: target.function(Program::Spgemm, c"numeric")?,
            value: PhantomData,
        })
    }

    /// The number of entries of `C`, and so the length of its values.
    pub fn slots(&self) -> usize {
        self.cols.len()
    }

    /// Downloads the pattern of `C`, whose rows are sorted.
    ///
    /// # Errors
    /// The index types are too narrow, or the driver fails.
    pub fn to_pattern<O: Index, I: Index>(&self) -> Result<CsrPattern<Vec<O>, Vec<I>>, Error> {
        download_pattern(self.shape, self.base, &self.offsets.to_vec()?, &self.cols)
    }

    /// Queues the writing of the values of `C`. It neither allocates nor waits.
    ///
    /// # Errors
    /// An array has the wrong length or is another device's, and `c` is untouched; or the driver
    /// fails.
    pub fn run(&mut self, values: SpgemmValues<'_, T>, c: &mut Buffer<T>) -> Result<(), Error> {
        let SpgemmValues { alpha, a, b, addend } = values;
        let (device, [(of_a, _), (of_b, b_sources), (of_d, d_sources)]) =
            (&self.device, &self.operands);
        Array::A.check_length(of_a.cols.len(), a.len())?;
        Array::B.check_length(of_b.cols.len(), b.len())?;
        Array::D.check_length(of_d.cols.len(), addend.map_or(0, |(_, d)| d.len()))?;
        Array::C.check_length(self.slots(), c.len())?;
        let (beta, d) = match addend {
            Some((beta, d)) => (beta, d.input_on(device)?),
            None => (T::ZERO, Span::EMPTY),
        };
        let (a, c) = (a.input_on(device)?, c.output_on(device)?);
        let b = b_sources.of(b.input_on(device)?, Operation::None);
        let (d, alpha, beta) =
            (d_sources.of(d, Operation::None), ScalarArgument(alpha), ScalarArgument(beta));
        let arguments: &[&dyn Argument] =
            &[of_a, &a, of_b, &b, of_d, &d, &alpha, &beta, &self.offsets, &self.cols, &c];
        // SAFETY: each array of values is as long as its pattern, and the pattern of `C` was found
        // from these very operands.
        unsafe { self.numeric.launch(self.shape.0 * device.warp(), arguments) }
    }
}

/// The count and the symbolic stage.
struct Symbolic<'a> {
    target: &'a Target<'a>,
    operands: &'a [(Csr, Sources); 3],
    shape: (usize, usize),
    value_bytes: usize,
    budget: u64,
}

impl Symbolic<'_> {
    fn run(&self) -> Result<(Vec<u64>, Indices), Error> {
        let Target { device, widths, .. } = *self.target;
        let offset_bytes = (self.shape.0 as u64 + 1) * 8;
        let warps = self.warps_beside(offset_bytes)?;
        let mut starts = Buffer::allocate(self.shape.0, device)?;
        let no_cols = self.target.unwritten_indices(0)?;
        // SAFETY: there is a start for each row.
        unsafe { self.launch(warps, false, &starts, &no_cols)? };
        let offsets = counts_to_offsets(&mut starts)?;

        let (entries, entry_bytes) =
            (offsets[self.shape.0], widths.index_bits() as usize / 8 + self.value_bytes);
        let warps = self.warps_beside(
            offset_bytes.saturating_add(entries.saturating_mul(entry_bytes as u64)),
        )?;
        let cols = self.target.unwritten_indices(entries as usize)?;
        // SAFETY: the starts and the length of `cols` come from the count above.
        unsafe { self.launch(warps, true, &starts, &cols)? };
        Ok((offsets, cols))
    }

    /// The 32-bit words of one warp's marks.
    fn words(&self) -> usize {
        self.shape.1.div_ceil(32).max(1)
    }

    /// How many warps get scratch from what `taken` bytes leave of the budget.
    fn warps_beside(&self, taken: u64) -> Result<usize, host::Error> {
        let (each, budget) = (self.words() as u64 * 4, self.budget);
        let needed = taken.saturating_add(each);
        if needed > budget {
            return Err(host::Error::Budget { needed, budget });
        }
        let affordable = (budget - taken).min(AMPLE_SCRATCH) / each;
        Ok((affordable as usize).min(self.shape.0).clamp(1, MOST_WARPS))
    }

    /// # Safety
    /// `starts` has an element for each row. To `fill`, they are where its columns fit in `cols`.
    unsafe fn launch(
        &self,
        warps: usize,
        fill: bool,
        starts: &Buffer<u64>,
        cols: &Indices,
    ) -> Result<(), Error> {
        let (device, [(a, _), (b, _), (d, _)], words) =
            (self.target.device, self.operands, self.words());
        let marks = Buffer::<u32>::zeros(warps * words, device)?;
        let kernel = self.target.function(Program::Spgemm, c"symbolic")?;
        let arguments: &[&dyn Argument] = &[a, b, d, &marks, &words, &fill, starts, cols];
        // SAFETY: the operands are validated and their shapes agree, and each warp has a mark for
        // every column.
        unsafe { kernel.launch(warps * device.warp(), arguments) }
    }
}
