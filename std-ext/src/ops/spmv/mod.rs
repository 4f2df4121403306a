//! The matrix-vector product on the caller's values.

mod kernel;

pub(super) use kernel::Operands;

use crate::analysis::{AnyRowList, AnyRows, RowList, Source, Walk};
use crate::descriptor::SpmvAlgorithm;
use crate::internal::blend;
use crate::runtime::allocator::Allocator;
use crate::runtime::pool::Pool;
use crate::runtime::tasks::{TASK_SIZE, cut, take_front};
use crate::runtime::vector::Vectors;
use crate::{Array, Error, Index, Matrix, Scalar, Settings, SparsePattern, SpmvOptions, Storage};
use kernel::{Task, multiply};

/// Computes `y = alpha op(A) x + beta y`, with the default [`Settings`]. With `beta` zero, `y` is
/// not read.
///
/// It uses every core where the format stores the rows of `op(A)`, as CSR does for `A` and CSC for
/// its transpose. For many products, a [`PackedSpmvPlan`](super::PackedSpmvPlan) is faster.
///
/// # Errors
/// `x` or `y` has the wrong length, or the options do not suit the matrix. `y` is then untouched.
pub fn spmv<T: Scalar>(
    options: impl Into<SpmvOptions>,
    alpha: T,
    a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    x: &[T],
    beta: T,
    y: &mut [T],
) -> Result<(), Error> {
    Settings::new().spmv(options, alpha, a, x, beta, y)
}

impl Settings {
    /// [`spmv`] with these settings.
    ///
    /// # Errors
    /// As [`spmv`].
    pub fn spmv<T: Scalar>(
        &self,
        options: impl Into<SpmvOptions>,
        alpha: T,
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        x: &[T],
        beta: T,
        y: &mut [T],
    ) -> Result<(), Error> {
        let (options, pattern) = (options.into().for_matrix(a)?, a.pattern().as_any());
        let operator = options.operator().for_type::<T>();
        let Some(rows) = pattern.stored_rows(operator).filter(|_| !operator.conjugates()) else {
            return sparsely_core::spmv(options, alpha, a, x, beta, y);
        };
        options.check_vectors(a.shape(), x.len(), y.len())?;
        Schedule::new(rows, options, self).run(rows, a.values(), Operands { alpha, x, beta }, y);
        Ok(())
    }
}

/// `y = alpha op(A) x + beta y` for one pattern, with values that may change at each run.
///
/// The plan keeps its own list of the rows of `op(A)`: 4 bytes an entry, or 8 where the format does
/// not store them. Threads get equal numbers of entries, and share a very long row.
///
/// ```
/// use sparsely_std::{SparseMatrix, Settings, SpmvPlan, descriptor::Operation};
///
/// let mut a = SparseMatrix::from_triplets((2, 2), [(0, 0, 1.0), (0, 1, 2.0), (1, 1, 3.0)])?;
/// let mut plan = SpmvPlan::new(a.pattern(), Operation::Transpose, &Settings::new())?;
/// a.values_mut()[0] = 5.0;
/// let mut y = [0.0; 2];
/// plan.run(1.0, a.values(), &[1.0, 10.0], 0.0, &mut y)?;
/// assert_eq!(y, [5.0, 32.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Debug)]
pub struct SpmvPlan<T> {
    pub(crate) shape: (usize, usize),
    slots: usize,
    pub(crate) options: SpmvOptions,
    list: AnyRowList,
    schedule: Schedule<T>,
}

impl<T: Scalar> SpmvPlan<T> {
    /// Analyses `pattern`, which may have any format.
    ///
    /// # Errors
    /// The options do not suit the pattern, or the analysis passes the memory budget.
    pub fn new(
        pattern: &impl SparsePattern,
        options: impl Into<SpmvOptions>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let pattern = pattern.as_any();
        Self::analyse(&pattern, options.into().for_pattern(&pattern)?, settings)
    }

    fn analyse(
        pattern: &dyn Walk,
        options: SpmvOptions,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let operator = options.operator().for_type::<T>();
        let list = AnyRowList::new(pattern, operator, &mut Allocator::new(settings))?;
        let schedule = Schedule::new(list.rows(), options, settings);
        Ok(Self { shape: pattern.shape(), slots: pattern.slots(), options, list, schedule })
    }

    /// Computes the product, where `A` has these `values`. With `beta` zero, `y` is not read.
    ///
    /// # Errors
    /// An array has the wrong length. `y` is then untouched.
    pub fn run(
        &mut self,
        alpha: T,
        values: &[T],
        x: &[T],
        beta: T,
        y: &mut [T],
    ) -> Result<(), Error> {
        Array::Values.check_length(self.slots, values.len())?;
        self.options.check_vectors(self.shape, x.len(), y.len())?;
        let (schedule, operands) = (&mut self.schedule, Operands { alpha, x, beta });
        match &self.list {
            list if list.sources() == 0 => schedule.run(list.rows(), values, operands, y),
            AnyRowList::Narrow(list) => schedule.run_listed(list, values, operands, y),
            AnyRowList::Wide(list) => schedule.run_listed(list, values, operands, y),
        }
        Ok(())
    }
}

/// The tasks of a product by rows.
#[derive(Debug)]
struct Schedule<T> {
    tasks: Vec<Task>,
    /// The sum of each piece.
    partial: Vec<T>,
    pool: Pool,
    vectors: Vectors,
}

fn tasks(a: AnyRows<'_>, splits_rows: bool) -> Vec<Task> {
    let mut tasks = Vec::new();
    for rows in cut(a.height(), TASK_SIZE, |row| a.start(row) + row) {
        let (from, to) = (a.start(rows.start), a.start(rows.end));
        if splits_rows && to - from > 2 * TASK_SIZE {
            tasks.extend((from..to).step_by(TASK_SIZE).map(|from| {
                let entries = from..to.min(from + TASK_SIZE);
                Task::Piece { row: rows.start, last: entries.end == to, entries }
            }));
        } else {
            tasks.push(Task::Rows(rows));
        }
    }
    tasks
}

impl<T: Scalar> Schedule<T> {
    fn new(rows: AnyRows<'_>, options: SpmvOptions, settings: &Settings) -> Self {
        let tasks = tasks(rows, options.get_algorithm() != SpmvAlgorithm::CsrStream);
        let pieces = tasks.iter().filter(|task| matches!(task, Task::Piece { .. })).count();
        Self {
            tasks,
            partial: vec![T::ZERO; pieces],
            pool: settings.pool.clone(),
            vectors: Vectors::of(settings),
        }
    }

    fn run(&mut self, a: AnyRows<'_>, values: &[T], operands: Operands<'_, T>, y: &mut [T]) {
        let vectors = self.vectors;
        self.for_each_task(operands, y, &|task, out| match a {
            AnyRows::Narrow(a) => multiply(a, values, |value| value, operands, vectors, task, out),
            AnyRows::Wide(a) => multiply(a, values, |value| value, operands, vectors, task, out),
        });
    }

    fn run_listed<N: Index>(
        &mut self,
        a: &RowList<N>,
        values: &[T],
        operands: Operands<'_, T>,
        y: &mut [T],
    ) {
        let vectors = self.vectors;
        self.for_each_task(operands, y, &|task, out| {
            multiply(
                a.rows(),
                &a.sources,
                |source| source.value(values),
                operands,
                vectors,
                task,
                out,
            );
        });
    }

    /// Has `work` fill the rows of each task, or the sum of each piece, and then joins the pieces.
    fn for_each_task(
        &mut self,
        Operands { alpha, beta, .. }: Operands<'_, T>,
        y: &mut [T],
        work: &(dyn Fn(&Task, &mut [T]) + Sync),
    ) {
        let Self { tasks, partial, pool, .. } = self;
        let (mut y_rest, mut partial_rest) = (&mut *y, &mut partial[..]);
        let outputs = tasks.iter().map(|task| match task {
            Task::Rows(rows) => (task, take_front(&mut y_rest, rows.len())),
            &Task::Piece { last, .. } => {
                take_front(&mut y_rest, last.into());
                (task, take_front(&mut partial_rest, 1))
            }
        });
        pool.for_each(outputs, |(task, out)| work(task, out));

        let (mut partial, mut sum) = (partial.iter(), T::ZERO);
        for task in tasks.iter() {
            if let &Task::Piece { row, last, .. } = task {
                sum += partial.next().copied().unwrap_or(T::ZERO);
                if last {
                    y[row] = blend(alpha, std::mem::take(&mut sum), beta, y[row]);
                }
            }
        }
    }
}
