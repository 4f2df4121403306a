//! The matrix-vector product on a copy of the matrix, in whichever form moves the fewest bytes.

mod coded;
mod narrow;
mod stamps;
mod tiles;

use std::fmt::Debug;
use std::ops::Range;

use super::allot::Allot;
use super::listing::Listing;
use super::locality::is_scattered;
use super::rows::{Rows, Visit};
use super::spmv::{Product, RUNS_TO_LIST, Schedule};
use super::tasks::take_front;
use crate::internal::Term;
use crate::vector::Vectors;
use crate::{Error, Matrix, Scalar, Settings, SparsePattern, SpmvOptions, Storage};

/// Below this mean row length, the ends of rows cost more than their entries.
const SHORT_ROW: usize = 5;

/// `y = alpha op(A) x + beta y` for one matrix, which the plan copies and rearranges.
///
/// It is the fastest product, for a matrix that is used many times with the same values. The copy
/// is seldom larger than CSR, and building it takes as much again for a moment. A
/// [`SpmvPlan`](super::SpmvPlan) copies no values.
///
/// ```
/// use sparsely_std::descriptor::{IndexBase, Operation};
/// use sparsely_std::{Csr, CsrPattern, PackedSpmvPlan, Settings};
///
/// let pattern = CsrPattern::new((2, 2), IndexBase::Zero, [0u32, 2, 3], [0u32, 1, 1])?;
/// let a = Csr::new(pattern, [1.0, 2.0, 3.0])?;
/// let mut plan = PackedSpmvPlan::new(&a, Operation::None, &Settings::new())?;
/// let mut y = [0.0; 2];
/// plan.run(1.0, &[1.0, 10.0], 0.0, &mut y)?;
/// assert_eq!(y, [21.0, 30.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Debug)]
pub struct PackedSpmvPlan<T> {
    shape: (usize, usize),
    options: SpmvOptions,
    settings: Settings,
    form: Form<T>,
}

#[derive(Debug)]
enum Form<T> {
    Plain(Listing<T>, Schedule<T>),
    Packed(Box<dyn Packed<T>>),
}

/// A matrix cut into panels of whole rows.
trait Packed<T>: Debug + Send + Sync {
    /// The name of the form.
    fn name(&self) -> &'static str;

    /// The rows of each panel, in order.
    fn panels(&self) -> &[Range<usize>];

    /// Computes the part `y` of the product that belongs to one panel.
    fn multiply(&self, panel: usize, operands: Operands<'_, T>, y: &mut [T]);
}

#[derive(Clone, Copy)]
struct Operands<'a, T> {
    alpha: T,
    x: &'a [T],
    beta: T,
    vectors: Vectors,
}

impl<T: Scalar> PackedSpmvPlan<T> {
    /// Copies `op(a)`, which may have any format. With few
    /// [`expected_runs`](SpmvOptions::expected_runs), the copy is plain CSR.
    ///
    /// # Errors
    /// The options do not suit the matrix, it has 2³² rows or columns, or the copy passes the
    /// memory budget.
    pub fn new(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SpmvOptions>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (options, allot) = (options.into(), &mut Allot::new(settings));
        let operator = options.for_matrix(a)?.operator();
        let value = |term: Term| Some(term.value(a.values()));
        let listing = Listing::new(operator, a.pattern(), T::ONE, value, allot)?;
        let pays = options.get_expected_runs().is_none_or(|runs| runs >= 2 * RUNS_TO_LIST);
        let form = Form::new(listing, pays, allot)?;
        Ok(Self { shape: a.shape(), options, settings: settings.clone(), form })
    }

    /// Takes new values, or a new matrix altogether, and analyses again.
    ///
    /// # Errors
    /// As [`new`](Self::new). The plan is then unchanged.
    pub fn set_matrix(
        &mut self,
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    ) -> Result<(), Error> {
        *self = Self::new(a, self.options, &self.settings)?;
        Ok(())
    }

    /// The name of the form that the analysis chose, for reports. Names may change.
    pub fn form(&self) -> &'static str {
        match &self.form {
            Form::Plain(..) => "rows",
            Form::Packed(packed) => packed.name(),
        }
    }

    /// Computes the product. With `beta` zero, `y` is not read.
    ///
    /// # Errors
    /// `x` or `y` has the wrong length. `y` is then untouched.
    pub fn run(&mut self, alpha: T, x: &[T], beta: T, mut y: &mut [T]) -> Result<(), Error> {
        self.options.check_vectors(self.shape, x.len(), y.len())?;
        match &mut self.form {
            Form::Plain(Listing { offsets, cols, items, .. }, schedule) => {
                let rows = Rows { offsets, cols, base: 0, items, decode: std::convert::identity };
                Product { schedule, alpha, x, beta, y }.visit(rows);
            }
            Form::Packed(packed) => {
                let operands = Operands { alpha, x, beta, vectors: Vectors::of(&self.settings) };
                let parts = packed.panels().iter().map(|rows| take_front(&mut y, rows.len()));
                let multiply = |(panel, y)| packed.multiply(panel, operands, y);
                self.settings.pool.for_each(parts.enumerate(), multiply);
            }
        }
        Ok(())
    }
}

impl<T: Scalar> Form<T> {
    fn new(mut a: Listing<T>, pays: bool, allot: &mut Allot<'_>) -> Result<Self, Error> {
        if pays && !a.cols.is_empty() {
            a.sort_rows();
            let line = (64 / size_of::<T>()).ilog2();
            let packed = match stamps::pack(&a, allot)? {
                Some(stamps) => Some(stamps),
                None if is_scattered(&a.cols, line) || a.cols.len() / SHORT_ROW < a.shape.0 => {
                    Some(coded::pack(&a, tiles::Packer, allot)?)
                }
                None if narrow::suits(&a) => Some(coded::pack(&a, narrow::Packer, allot)?),
                None => None,
            };
            if let Some(packed) = packed {
                return Ok(Self::Packed(packed));
            }
        }
        let schedule =
            Schedule::new(a.shape.0, |row| a.offsets[row] as usize, true, allot.settings);
        Ok(Self::Plain(a, schedule))
    }
}
