//! Triangular solves, scheduled by analysis.

mod analysis;
mod dot;
mod order;
mod sweep;
mod triangle;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::analysis::{Source, Walk};
use crate::descriptor::{AnalysisPolicy, DiagType, Operation};
use crate::internal::{DenseOperand, conjugated};
use crate::runtime::allocator::Allocator;
use crate::runtime::pool::Pool;
use crate::{Array, Dense, Error, Matrix, Scalar, Settings};
use crate::{SolveOptions, SparsePattern, Storage, StorageMut};
use analysis::{Analysis, Schedule};
pub(crate) use dot::sum_terms;
use sweep::Sweep;
use triangle::source_of;

/// Solves with a triangle of one pattern, whose values may change at each run.
///
/// The analysis lists the triangle in an order whose neighbouring rows do not need each other. It
/// uses several threads only where the pattern has enough such rows.
///
/// ```
/// use sparsely_std::descriptor::{FillMode, IndexBase};
/// use sparsely_std::{CsrPattern, Settings, SolvePlan};
///
/// let pattern = CsrPattern::new((2, 2), IndexBase::Zero, [0u32, 1, 3], [0u32, 0, 1])?;
/// let mut plan = SolvePlan::new(&pattern, FillMode::Lower, &Settings::new())?;
/// let mut y = [0.0; 2];
/// plan.spsv(1.0, &[2.0, 1.0, 4.0], &[2.0, 9.0], &mut y)?;
/// assert_eq!(y, [1.0, 2.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Debug)]
pub struct SolvePlan<T> {
    settings: Settings,
    shared: Arc<Shareable>,
    state: State<T>,
}

/// What serves either diagonal type.
#[derive(Debug)]
struct Shareable {
    analysis: Analysis,
    /// The source of each entry, in the order of solving.
    sources: Vec<u32>,
    fingerprint: u64,
}

impl Shareable {
    fn new(
        pattern: &dyn Walk,
        options: SolveOptions,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let mut analysis = Analysis::new(pattern, options, true, allocator)?;
        let (unordered, mut sources) =
            (std::mem::take(&mut analysis.values.sources), allocator.zeros(analysis.entries)?);
        analysis.arrange(
            &mut sources,
            |entry| source_of(&unordered, entry),
            &allocator.settings().pool,
        );
        Ok(Self { analysis, sources, fingerprint: pattern.fingerprint() })
    }
}

impl<T: Scalar> SolvePlan<T> {
    /// Analyses `pattern`, which may have any format.
    ///
    /// # Errors
    /// It is not square or has 2³¹ rows or slots, or the analysis passes the memory budget.
    pub fn new(
        pattern: &impl SparsePattern,
        options: impl Into<SolveOptions>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let pattern = pattern.as_any();
        Self::build(&pattern, options.into().for_pattern(&pattern)?, settings, None)
    }

    /// A plan for another system of `pattern`.
    ///
    /// Under [`AnalysisPolicy::Reuse`] it shares this plan's analysis, if that is of the same
    /// pattern, both read the same triangle, and both or neither transpose it. Otherwise it
    /// analyses afresh.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_options(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SolveOptions>,
    ) -> Result<Self, Error> {
        let pattern = pattern.as_any();
        let options = options.into().for_pattern(&pattern)?;
        let key = |of: SolveOptions| (of.get_fill_mode(), of.get_operation() == Operation::None);
        let reuses = options.get_analysis_policy() == AnalysisPolicy::Reuse
            && key(self.state.options) == key(options)
            && self.shared.fingerprint == pattern.fingerprint();
        Self::build(&pattern, options, &self.settings, reuses.then_some(&self.shared))
    }

    /// Whether two plans hold one analysis between them.
    pub fn shares_analysis(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// Solves `op(A) y = alpha x`, where `A` has these `values`.
    ///
    /// # Errors
    /// An array has the wrong length, or there is a zero pivot. `y` is then untouched.
    pub fn spsv(&mut self, alpha: T, values: &[T], x: &[T], y: &mut [T]) -> Result<(), Error> {
        Array::Values.check_length(self.shared.analysis.slots, values.len())?;
        self.state.check_vectors(x, y)?;
        self.sweep(values)?.vector(alpha, x, y);
        Ok(())
    }

    /// Solves `op(A) C = alpha op(B)`, where `A` has these `values`.
    ///
    /// # Errors
    /// The shapes do not agree, or there is a zero pivot. `C` is then untouched.
    pub fn spsm(
        &mut self,
        alpha: T,
        values: &[T],
        operation_b: Operation,
        b: &Dense<impl Storage<Item = T>>,
        c: &mut Dense<impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        Array::Values.check_length(self.shared.analysis.slots, values.len())?;
        SolveOptions::check_operands(self.state.size, operation_b, b.pattern(), c.pattern())?;
        self.sweep(values)?.matrix(alpha, DenseOperand::new(operation_b, b), c.view_mut());
        Ok(())
    }

    fn build(
        pattern: &dyn Walk,
        options: SolveOptions,
        settings: &Settings,
        earlier: Option<&Arc<Shareable>>,
    ) -> Result<Self, Error> {
        let allocator = &mut Allocator::new(settings);
        let shared = match earlier {
            Some(shared) => Arc::clone(shared),
            None => Arc::new(Shareable::new(pattern, options, allocator)?),
        };
        let state = State::new(&shared.analysis.schedule, options, allocator)?;
        Ok(Self { settings: settings.clone(), shared, state })
    }

    fn sweep<'s>(
        &'s mut self,
        values: &'s [T],
    ) -> Result<Sweep<'s, T, u32, impl Fn(u32) -> T + Sync + use<'s, T>>, Error> {
        let decode = decoder(self.state.options, values);
        let Shareable { analysis, sources, .. } = &*self.shared;
        self.state.gather_pivots(&analysis.values.diagonal, values)?;
        Ok(self.state.sweep(&analysis.schedule, sources, decode))
    }
}

/// Solves with a triangle of one matrix, whose values the plan copies in the order of their use.
///
/// It is the fastest solve, for a factor that is used many times.
#[derive(Debug)]
pub struct PackedSolvePlan<T> {
    analysis: Analysis,
    values: Vec<T>,
    state: State<T>,
}

impl<T: Scalar> PackedSolvePlan<T> {
    /// Analyses and copies a triangle of `a`, which may have any format.
    ///
    /// # Errors
    /// As [`SolvePlan::new`], or there is a zero pivot.
    pub fn new(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SolveOptions>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        Self::pack(&a.pattern().as_any(), a.values(), options.into().for_matrix(a)?, settings)
    }

    fn pack(
        pattern: &dyn Walk,
        values: &[T],
        options: SolveOptions,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let allocator = &mut Allocator::new(settings);
        let with_diagonal = options.get_diag_type() == DiagType::NonUnit;
        let analysis = Analysis::new(pattern, options, with_diagonal, allocator)?;
        let state = State::new(&analysis.schedule, options, allocator)?;
        let mut plan = Self { values: allocator.zeros(analysis.entries)?, analysis, state };
        plan.set_values(values).map(|()| plan)
    }

    /// Takes new values for the same pattern, without analysing it again.
    ///
    /// # Errors
    /// `values` has the wrong length, or there is a zero pivot. The plan is then unchanged.
    pub fn set_values(&mut self, values: &[T]) -> Result<(), Error> {
        let Self { analysis, state, .. } = self;
        Array::Values.check_length(analysis.slots, values.len())?;
        let old = state.pivots.clone();
        let pivots = state.gather_pivots(&analysis.values.diagonal, values);
        pivots.inspect_err(|_| state.pivots = old)?;
        match &analysis.values.sources[..] {
            [] => analysis.arrange(&mut self.values, |entry| values[entry], &state.pool),
            sources => analysis.arrange(
                &mut self.values,
                |entry| sources[entry].value(values),
                &state.pool,
            ),
        }
        if T::COMPLEX && state.options.get_operation() == Operation::ConjugateTranspose {
            self.values.iter_mut().for_each(|value| *value = value.conj());
        }
        Ok(())
    }

    /// Solves `op(A) y = alpha x`.
    ///
    /// # Errors
    /// `x` or `y` has the wrong length. `y` is then untouched.
    pub fn spsv(&mut self, alpha: T, x: &[T], y: &mut [T]) -> Result<(), Error> {
        self.state.check_vectors(x, y)?;
        self.state
            .sweep(&self.analysis.schedule, &self.values, std::convert::identity)
            .vector(alpha, x, y);
        Ok(())
    }

    /// Solves `op(A) C = alpha op(B)`.
    ///
    /// # Errors
    /// The shapes do not agree. `C` is then untouched.
    pub fn spsm(
        &mut self,
        alpha: T,
        operation_b: Operation,
        b: &Dense<impl Storage<Item = T>>,
        c: &mut Dense<impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        SolveOptions::check_operands(self.state.size, operation_b, b.pattern(), c.pattern())?;
        let sweep = self.state.sweep(&self.analysis.schedule, &self.values, std::convert::identity);
        sweep.matrix(alpha, DenseOperand::new(operation_b, b), c.view_mut());
        Ok(())
    }
}

fn decoder<T: Scalar>(options: SolveOptions, values: &[T]) -> impl Fn(u32) -> T + Sync {
    let conjugate = options.get_operation() == Operation::ConjugateTranspose;
    move |source| conjugated(conjugate, source.value(values))
}

/// What each plan has for itself, even if it shares its analysis.
#[derive(Debug)]
struct State<T> {
    size: usize,
    options: SolveOptions,
    pivots: Option<Vec<T>>,
    done: Vec<AtomicBool>,
    pool: Pool,
}

impl<T: Scalar> State<T> {
    fn new(
        schedule: &Schedule,
        options: SolveOptions,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let (size, stored) = (schedule.size, options.get_diag_type() == DiagType::NonUnit);
        let pivots = stored.then(|| allocator.zeros(size)).transpose()?;
        let done = schedule.tasks.iter().map(|_| AtomicBool::new(false)).collect();
        Ok(Self { size, options, pivots, done, pool: allocator.settings().pool.clone() })
    }

    fn check_vectors(&self, x: &[T], y: &[T]) -> Result<(), Error> {
        Array::X.check_length(self.size, x.len())?;
        Array::Y.check_length(self.size, y.len())
    }

    fn gather_pivots(&mut self, diagonal: &[(u32, u32)], values: &[T]) -> Result<(), Error> {
        let Some(pivots) = &mut self.pivots else { return Ok(()) };
        pivots.fill(T::ZERO);
        let conjugate = self.options.get_operation() == Operation::ConjugateTranspose;
        for &(row, slot) in diagonal {
            pivots[row as usize] += conjugated(conjugate, values[slot as usize]);
        }
        let zero = pivots.iter().position(|&pivot| pivot == T::ZERO);
        zero.map_or(Ok(()), |row| Err(Error::ZeroPivot { row }))
    }

    fn sweep<'a, S, F>(
        &'a mut self,
        schedule: &'a Schedule,
        items: &'a [S],
        decode: F,
    ) -> Sweep<'a, T, S, F> {
        let Self { pivots, done, pool, .. } = self;
        Sweep { schedule, items, decode, pivots: pivots.as_deref(), done, pool }
    }
}
