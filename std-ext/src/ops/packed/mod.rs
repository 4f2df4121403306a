//! The matrix-vector product on a rearranged copy of the matrix.

mod encoding;
mod groups;
mod tiles;

use super::gather::gather;
use super::spmv::Operands;
use crate::analysis::{AnyRows, RowList, Rows, Walk, is_scattered};
use crate::runtime::allocator::Allocator;
use crate::runtime::tasks::take_front;
use crate::runtime::vector::Vectors;
use crate::{Array, Error, Matrix, Scalar, Settings, SparsePattern, SpmvOptions, Storage};
use encoding::{Values, with_encoding};
use groups::Grouped;
use tiles::Tiled;

/// Sorting into tiles pays from about this many products.
const RUNS_FOR_TILES: u32 = 32;

/// `y = alpha op(A) x + beta y` for one matrix, which the plan copies and rearranges.
///
/// It is the fastest product, for a matrix that is used many times with the same values. The copy
/// is no larger than CSR. A [`SpmvPlan`](super::SpmvPlan) copies no values.
///
/// ```
/// use sparsely_std::{PackedSpmvPlan, Settings, SparseMatrix, descriptor::Operation};
///
/// let a = SparseMatrix::from_triplets((2, 2), [(0, 0, 1.0), (0, 1, 2.0), (1, 1, 3.0)])?;
/// let mut plan = PackedSpmvPlan::new(&a, Operation::None, &Settings::new())?;
/// let mut y = [0.0; 2];
/// plan.run(1.0, &[1.0, 10.0], 0.0, &mut y)?;
/// assert_eq!(y, [21.0, 30.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Debug)]
pub struct PackedSpmvPlan<T> {
    pub(crate) shape: (usize, usize),
    slots: usize,
    pub(crate) options: SpmvOptions,
    settings: Settings,
    /// Those of the [`RowList`], if the format does not store the rows of `op(A)`.
    sources: Vec<u32>,
    entries: usize,
    form: Form,
    values: Values<T>,
}

/// The pattern, cut into panels of whole rows. A panel's values take the place of its rows' in CSR.
#[derive(Debug)]
enum Form {
    Grouped(Grouped),
    Tiled(Tiled),
}

impl<T: Scalar> PackedSpmvPlan<T> {
    /// Copies `op(a)`, which may have any format.
    ///
    /// # Errors
    /// The options do not suit the matrix, or the copy passes the memory budget. The matrix has 2³²
    /// rows or columns, or 2³¹ slots in a format that does not store the rows of `op(A)`.
    pub fn new(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SpmvOptions>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        Self::pack(&a.pattern().as_any(), a.values(), options.into().for_matrix(a)?, settings)
    }

    fn pack(
        pattern: &dyn Walk,
        values: &[T],
        options: SpmvOptions,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (operator, allocator) =
            (options.operator().for_type::<T>(), &mut Allocator::new(settings));
        let may_tile = options.get_expected_runs().is_none_or(|runs| runs >= RUNS_FOR_TILES);
        let value_size = may_tile.then_some(size_of::<T>());
        let (form, entries, sources) = match pattern.stored_rows(operator) {
            Some(AnyRows::Narrow(rows)) if !operator.conjugates() => {
                (Form::new(rows, value_size, allocator)?, rows.cols.len(), Vec::new())
            }
            _ => {
                let list = RowList::<u32>::new(pattern, operator, allocator)?;
                (Form::new(list.rows(), value_size, allocator)?, list.cols.len(), list.sources)
            }
        };
        let (shape, slots, settings) = (pattern.shape(), pattern.slots(), settings.clone());
        let empty = Values::Full(Vec::new());
        let mut plan =
            Self { shape, slots, options, settings, sources, entries, form, values: empty };
        plan.copy_values(values, allocator).map(|()| plan)
    }

    /// Takes new values for the same pattern, without analysing it again.
    ///
    /// # Errors
    /// `values` has the wrong length, or the copy passes the memory budget. The plan is then
    /// unchanged.
    pub fn set_values(&mut self, values: &[T]) -> Result<(), Error> {
        Array::Values.check_length(self.slots, values.len())?;
        self.copy_values(values, &mut Allocator::new(&self.settings))
    }

    fn copy_values(&mut self, values: &[T], allocator: &mut Allocator) -> Result<(), Error> {
        let (form, pool) = (&self.form, &self.settings.pool);
        let ordered = &mut allocator.zeros(self.sources.len())?;
        let values = &gather(values, &self.sources, ordered, pool)[..self.entries];
        self.values.suit(values, allocator)?;
        with_encoding!(&mut self.values, (encoding, items) => {
            let (mut from, mut to) = (values, &mut items[..]);
            let panels = (0..form.panels()).map(|panel| {
                let (_, len) = form.size(panel);
                (panel, from.split_off(..len).unwrap_or_default(), take_front(&mut to, len))
            });
            pool.for_each(panels, |(panel, from, to)| match form {
                _ if size_of_val(to) == 0 => {}
                Form::Grouped(grouped) => grouped.arrange(panel, encoding, from, to),
                Form::Tiled(tiled) => tiled.arrange(panel, encoding, from, to),
            });
        });
        Ok(())
    }

    /// The name of the form that most entries have, for reports. Names may change.
    pub fn form(&self) -> &'static str {
        match &self.form {
            Form::Grouped(grouped) => grouped.name(),
            Form::Tiled(_) => "tiles",
        }
    }

    /// Computes the product. With `beta` zero, `y` is not read.
    ///
    /// # Errors
    /// `x` or `y` has the wrong length. `y` is then untouched.
    pub fn run(&mut self, alpha: T, x: &[T], beta: T, mut y: &mut [T]) -> Result<(), Error> {
        self.options.check_vectors(self.shape, x.len(), y.len())?;
        let (form, vectors) = (&self.form, Vectors::of(&self.settings));
        let (operands, mut start) = (Operands { alpha, x, beta }, 0);
        let panels = (0..form.panels()).map(|panel| {
            let (rows, len) = form.size(panel);
            start += len;
            (panel, start - len..start, take_front(&mut y, rows))
        });
        self.settings.pool.for_each(panels, |(panel, entries, y)| {
            with_encoding!(&self.values, (encoding, items) => {
                let values = (encoding, &items[entries]);
                match form {
                    Form::Grouped(grouped) => grouped.multiply(panel, values, operands, vectors, y),
                    Form::Tiled(tiled) => tiled.multiply(panel, values, operands, y),
                }
            });
        });
        Ok(())
    }
}

impl Form {
    /// Tiles are considered only if the `value_size` is given.
    fn new(
        a: Rows<'_>,
        value_size: Option<usize>,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        u32::try_from(a.shape.0.max(a.shape.1)).map_err(|_| Error::IndexOverflow)?;
        match value_size {
            Some(size)
                if is_scattered(a.cols, (64 / size).ilog2())
                    && Tiled::suits(a, size, Vectors::of(allocator.settings())) =>
            {
                Tiled::new(a, size, allocator).map(Self::Tiled)
            }
            _ => Grouped::new(a, allocator).map(Self::Grouped),
        }
    }

    fn panels(&self) -> usize {
        match self {
            Self::Grouped(grouped) => grouped.panels(),
            Self::Tiled(tiled) => tiled.panels(),
        }
    }

    /// The rows and the entries of a panel.
    fn size(&self, panel: usize) -> (usize, usize) {
        match self {
            Self::Grouped(grouped) => grouped.size(panel),
            Self::Tiled(tiled) => tiled.size(panel),
        }
    }
}
