//! The product of a sparse and a dense matrix.

mod kernel;

use std::ops::Range;

use super::gather::gather;
use crate::analysis::{AnyRowList, AnyRows, Walk, names_scattered_rows};
use crate::internal::{DenseOperand, Operator};
use crate::runtime::allocator::Allocator;
use crate::runtime::shared::Shared;
use crate::runtime::tasks::{TASK_SIZE, cut};
use crate::runtime::vector::Vectors;
use crate::{Array, Batch, Dense, DenseMut, DensePattern, Error, Matrix, Scalar};
use crate::{Settings, SparsePattern, SpmmOptions, Storage, StorageMut};
use kernel::Kernel;

/// Computes `C = alpha op(A) op(B) + beta C`, with the default [`Settings`]. With `beta` zero, `C`
/// is not read. It is fastest where the rows of `op(B)` and of `C` are contiguous.
///
/// # Errors
/// The shapes do not agree, the algorithm is one for another format, or a list of the rows of
/// `op(A)` passes the memory budget. `C` is then untouched.
pub fn spmm<T: Scalar>(
    options: impl Into<SpmmOptions>,
    alpha: T,
    a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    b: &Dense<impl Storage<Item = T>>,
    beta: T,
    c: &mut Dense<impl StorageMut<Item = T>>,
) -> Result<(), Error> {
    Settings::new().spmm(options, alpha, a, b, beta, c)
}

impl Settings {
    /// [`spmm`] with these settings.
    ///
    /// # Errors
    /// As [`spmm`].
    pub fn spmm<T: Scalar>(
        &self,
        options: impl Into<SpmmOptions>,
        alpha: T,
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        b: &Dense<impl Storage<Item = T>>,
        beta: T,
        c: &mut Dense<impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        let (options, pattern) = (options.into(), a.pattern().as_any());
        options.check_format(pattern.format())?;
        options.check_operands(a.shape(), b.pattern(), c.pattern())?;
        let operator = Operator::general(options.get_operation_a()).for_type::<T>();
        let Some(rows @ AnyRows::Narrow(_)) =
            pattern.stored_rows(operator).filter(|_| !operator.conjugates())
        else {
            return SpmmPlan::analyse(&pattern, options, self)?.run(alpha, a.values(), b, beta, c);
        };
        let b = DenseOperand::new(options.get_operation_b(), b);
        Schedule::new(rows, self).run(alpha, (rows, a.values()), b, beta, c.view_mut());
        Ok(())
    }
}

/// [`spmm`] for one pattern of `A`, with values that may change at each run.
///
/// The plan keeps its own list of the rows of `op(A)`. Where the format does not store them, it also
/// has room for the values in that order.
#[derive(Debug)]
pub struct SpmmPlan<T> {
    shape: (usize, usize),
    slots: usize,
    options: SpmmOptions,
    list: AnyRowList,
    ordered: Vec<T>,
    schedule: Schedule,
}

impl<T: Scalar> SpmmPlan<T> {
    /// Analyses `pattern`, which may have any format.
    ///
    /// # Errors
    /// The algorithm is one for another format, or the analysis passes the memory budget.
    pub fn new(
        pattern: &impl SparsePattern,
        options: impl Into<SpmmOptions>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let options = options.into();
        options.check_format(pattern.format())?;
        Self::analyse(&pattern.as_any(), options, settings)
    }

    fn analyse(
        pattern: &dyn Walk,
        options: SpmmOptions,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let allocator = &mut Allocator::new(settings);
        let operator = Operator::general(options.get_operation_a()).for_type::<T>();
        let list = AnyRowList::new(pattern, operator, allocator)?;
        let (ordered, schedule) =
            (allocator.zeros(list.sources())?, Schedule::new(list.rows(), settings));
        Ok(Self {
            shape: pattern.shape(),
            slots: pattern.slots(),
            options,
            list,
            ordered,
            schedule,
        })
    }

    /// Computes the product, where `A` has these `values`. With `beta` zero, `C` is not read.
    ///
    /// # Errors
    /// `values` has the wrong length, or the shapes do not agree. `C` is then untouched.
    pub fn run(
        &mut self,
        alpha: T,
        values: &[T],
        b: &Dense<impl Storage<Item = T>>,
        beta: T,
        c: &mut Dense<impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        Array::Values.check_length(self.slots, values.len())?;
        self.options.check_operands(self.shape, b.pattern(), c.pattern())?;
        let Self { list, ordered, schedule, options, .. } = self;
        let pool = &schedule.settings.pool;
        let values = match list {
            AnyRowList::Narrow(list) => gather(values, &list.sources, ordered, pool),
            AnyRowList::Wide(list) => gather(values, &list.sources, ordered, pool),
        };
        let b = DenseOperand::new(options.get_operation_b(), b);
        schedule.run(alpha, (list.rows(), values), b, beta, c.view_mut());
        Ok(())
    }

    /// [`run`](Self::run) for each matrix of the batch `c`. The values of `A` for product `i` start
    /// at `i * stride`, so a `stride` of zero shares them, as a batch `b` of one shares `B`.
    ///
    /// # Errors
    /// As [`run`](Self::run), or `values` or `b` do not serve every product.
    pub fn run_batched(
        &mut self,
        alpha: T,
        (values, stride): (&[T], usize),
        b: &Batch<DensePattern, impl Storage<Item = T>>,
        beta: T,
        c: &mut Batch<DensePattern, impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        // A batch of columns has the same rules for its length and its stride.
        let column = DensePattern::new((self.slots, 1), Default::default())?;
        let a = Batch::new(column, values, if stride == 0 { 1 } else { c.count() }, stride)?;
        self.options.check_operands(self.shape, b.pattern(), c.pattern())?;
        b.check_serves(Array::B, c.count())?;
        for number in 0..c.count() {
            if let (Some(a), Some(b), Some(mut c)) =
                (a.operand(number), b.operand(number), c.get_mut(number))
            {
                self.run(alpha, a.values(), &b, beta, &mut c)?;
            }
        }
        Ok(())
    }
}

#[derive(Debug)]
struct Schedule {
    tasks: Vec<Range<usize>>,
    scattered: bool,
    settings: Settings,
}

impl Schedule {
    fn new(a: AnyRows<'_>, settings: &Settings) -> Self {
        let tasks = cut(a.height(), TASK_SIZE / 4, |row| a.start(row) + row);
        let scattered = matches!(a, AnyRows::Narrow(a) if names_scattered_rows(a.cols));
        Self { tasks, scattered, settings: settings.clone() }
    }

    fn run<T: Scalar>(
        &self,
        alpha: T,
        (a, values): (AnyRows<'_>, &[T]),
        b: DenseOperand<'_, T>,
        beta: T,
        c: DenseMut<'_, T>,
    ) {
        let (layout, c) = c.into_parts();
        let (vectors, scattered) = (Vectors::of(&self.settings), self.scattered);
        let kernel =
            Kernel { alpha, values, b, beta, layout, c: Shared::new(c), vectors, scattered };
        // SAFETY: the tasks' rows are disjoint, and each task is handed to one thread.
        self.settings.pool.for_each(self.tasks.iter(), |rows| unsafe { kernel.multiply(a, rows) });
    }
}
