//! Triangular solves, for one right-hand side and for several.

use super::operator::{DenseOperand, conjugated, lanes};
use super::scale::scaled;
use crate::descriptor::{AnalysisPolicy, DiagType, Operation};
use crate::matrix::group::Groups;
use crate::{Array, Dense, Error, Matrix, Pattern, Scalar, SolveOptions, SparsePattern};
use crate::{Storage, StorageMut};

/// The length of the workspace that a triangular solve with `pattern` needs: none for CSR and CSC,
/// and otherwise one more than the rows and two for each entry.
pub fn solve_workspace(pattern: &impl SparsePattern) -> usize {
    match lanes(pattern, Operation::None) {
        Some(_) => 0,
        None => Groups::workspace(pattern.shape().0, pattern.positions().count()),
    }
}

/// Solves `op(A) y = alpha x`. To solve again with one pattern, see [`TriangularSolver`].
///
/// ```
/// use sparsely_core::descriptor::{FillMode, IndexBase};
/// use sparsely_core::{Csr, CsrPattern, spsv};
///
/// let pattern = CsrPattern::new((2, 2), IndexBase::Zero, [0u16, 1, 3], [0u16, 0, 1])?;
/// let (a, mut y) = (Csr::new(pattern, [2.0f32, 1.0, 4.0])?, [0.0; 2]);
/// spsv(FillMode::Lower, 1.0, &a, &[2.0, 9.0], &mut y, &mut [])?;
/// assert_eq!(y, [1.0, 2.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
///
/// # Errors
/// `A` is not square, no triangle is named and it is not triangular, an array is too short, or there
/// is a zero pivot. `y` is then untouched.
pub fn spsv<T: Scalar>(
    options: impl Into<SolveOptions>,
    alpha: T,
    a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    x: &[T],
    y: &mut [T],
    workspace: &mut [usize],
) -> Result<(), Error> {
    let options = options.into().for_matrix(a)?;
    TriangularSolver::new(a.pattern(), options, workspace)?.spsv(alpha, a.values(), x, y)
}

/// Solves `op(A) C = alpha op(B)`, where `B` and `C` are dense, each in either order.
///
/// # Errors
/// As [`spsv`], or the shapes do not agree. `C` is then untouched.
pub fn spsm<T: Scalar>(
    options: impl Into<SolveOptions>,
    alpha: T,
    a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    operation_b: Operation,
    b: &Dense<impl Storage<Item = T>>,
    c: &mut Dense<impl StorageMut<Item = T>>,
    workspace: &mut [usize],
) -> Result<(), Error> {
    let solver = TriangularSolver::new(a.pattern(), options.into().for_matrix(a)?, workspace)?;
    solver.spsm(alpha, a.values(), operation_b, b, c)
}

/// A square pattern, analysed for triangular solves that take their values at each call.
///
/// The analysis lists the entries row by row, and serves every [`SolveOptions`]. CSR and CSC need
/// none.
///
/// ```
/// use sparsely_core::descriptor::{FillMode, IndexBase};
/// use sparsely_core::{CooPattern, TriangularSolver, solve_workspace};
///
/// let pattern = CooPattern::new((2, 2), IndexBase::Zero, [1u16, 0, 1], [1, 0, 0])?;
/// assert_eq!(solve_workspace(&pattern), 9);
/// let solver = TriangularSolver::new(&pattern, FillMode::Lower, [0; 9])?;
/// let mut y = [0.0f32; 2];
/// solver.spsv(1.0, &[4.0, 2.0, 1.0], &[2.0, 9.0], &mut y)?;
/// assert_eq!(y, [1.0, 2.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TriangularSolver<'a, P, W> {
    pattern: &'a P,
    options: SolveOptions,
    /// The number of entries that the analysis lists.
    entries: usize,
    analysis: W,
}

impl<'a, P: SparsePattern, W: StorageMut<Item = usize>> TriangularSolver<'a, P, W> {
    /// Analyses `pattern` into `workspace`, which holds at least [`solve_workspace`] elements.
    ///
    /// # Errors
    /// As [`SolveOptions::for_pattern`], or the workspace is too short.
    pub fn new(
        pattern: &'a P,
        options: impl Into<SolveOptions>,
        workspace: W,
    ) -> Result<Self, Error> {
        let mut solver = Self::unanalysed(pattern, options.into(), workspace)?;
        solver.analyse()?;
        Ok(solver)
    }

    /// Changes the options, to solve another system with the same pattern. The analysis is kept,
    /// unless the options' policy is [`AnalysisPolicy::Force`].
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_options(&mut self, options: impl Into<SolveOptions>) -> Result<(), Error> {
        self.options = options.into().for_pattern(self.pattern)?;
        match self.options.get_analysis_policy() {
            AnalysisPolicy::Reuse => Ok(()),
            AnalysisPolicy::Force => self.analyse(),
        }
    }

    fn analyse(&mut self) -> Result<(), Error> {
        let pattern = self.pattern;
        if lanes(pattern, Operation::None).is_none() {
            let walk = |visit: &mut dyn FnMut(usize, usize, usize)| {
                pattern.positions().for_each(|at| visit(at.row, at.col, at.value));
            };
            let workspace = self.analysis.as_mut_slice();
            Groups::build(pattern.shape().0, self.entries, &walk, true, workspace)?;
        }
        Ok(())
    }
}

impl<'a, P: SparsePattern, W: Storage<Item = usize>> TriangularSolver<'a, P, W> {
    /// Adopts the [`analysis`](Self::analysis) of an earlier solver, which may lie in flash.
    ///
    /// # Errors
    /// The pattern is not square, or this is not its analysis.
    pub fn with_analysis(
        pattern: &'a P,
        options: impl Into<SolveOptions>,
        analysis: W,
    ) -> Result<Self, Error> {
        let solver = Self::unanalysed(pattern, options.into(), analysis)?;
        if lanes(pattern, Operation::None).is_none() {
            let rows = solver.rows()?;
            let mut positions = pattern.positions();
            if !rows.is_partition() || !positions.all(|at| rows.contains(at.row, at.col, at.value))
            {
                return Err(Error::ForeignAnalysis);
            }
        }
        Ok(solver)
    }

    /// The workspace, as the analysis left it.
    pub fn analysis(&self) -> &[usize] {
        self.analysis.as_slice()
    }

    /// Solves `op(A) y = alpha x`, where `A` has these `values`.
    ///
    /// # Errors
    /// An array has the wrong length, or there is a zero pivot. `y` is then untouched.
    pub fn spsv<T: Scalar>(
        &self,
        alpha: T,
        values: &[T],
        x: &[T],
        y: &mut [T],
    ) -> Result<(), Error> {
        self.pattern.check_values(values.len())?;
        Array::X.check_length(self.size(), x.len())?;
        Array::Y.check_length(self.size(), y.len())?;
        self.check_pivots(values)?;
        y.iter_mut().zip(x).for_each(|(y, &x)| *y = scaled(alpha, x));
        self.substitute(values, y, 1)
    }

    /// Solves `op(A) C = alpha op(B)`, where `A` has these `values`.
    ///
    /// # Errors
    /// The shapes do not agree, or there is a zero pivot. `C` is then untouched.
    pub fn spsm<T: Scalar>(
        &self,
        alpha: T,
        values: &[T],
        operation_b: Operation,
        b: &Dense<impl Storage<Item = T>>,
        c: &mut Dense<impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        self.pattern.check_values(values.len())?;
        SolveOptions::check_operands(self.size(), operation_b, b.pattern(), c.pattern())?;
        self.check_pivots(values)?;
        let (b, (layout, c)) = (DenseOperand::new(operation_b, b), c.view_mut().into_parts());
        for at in layout.positions() {
            if let Some(c) = c.get_mut(at.value) {
                *c = scaled(alpha, b.at(at.row, at.col));
            }
        }
        (0..layout.shape().1).map_while(|col| layout.slot(0, col)).try_for_each(|first| {
            self.substitute(values, c.get_mut(first..).unwrap_or_default(), layout.strides().0)
        })
    }

    fn unanalysed(pattern: &'a P, options: SolveOptions, analysis: W) -> Result<Self, Error> {
        let options = options.for_pattern(pattern)?;
        let is_compressed = lanes(pattern, Operation::None).is_some();
        let entries = if is_compressed { 0 } else { pattern.positions().count() };
        Ok(Self { pattern, options, entries, analysis })
    }

    fn size(&self) -> usize {
        self.pattern.shape().0
    }

    fn rows(&self) -> Result<Groups<'_>, Error> {
        Groups::adopt(self.size(), self.entries, self.analysis())
    }

    fn check_pivots<T: Scalar>(&self, values: &[T]) -> Result<(), Error> {
        if self.options.get_diag_type() == DiagType::Unit {
            return Ok(());
        }
        let system = System { options: self.options, size: self.size(), values };
        match lanes(self.pattern, Operation::None) {
            Some((lanes, _)) => system.check_pivots(|lane| lanes.lane(lane)),
            None => self.rows().and_then(|rows| system.check_pivots(|row| rows.lane(row))),
        }
    }

    /// Solves in place for the vector whose elements stand `stride` apart in `y`.
    fn substitute<T: Scalar>(&self, values: &[T], y: &mut [T], stride: usize) -> Result<(), Error> {
        let system = System { options: self.options, size: self.size(), values };
        let op = self.options.get_operation();
        if let Some((lanes, are_rows)) = lanes(self.pattern, op) {
            system.substitute(|lane| lanes.lane(lane), are_rows, y, stride);
        } else {
            let rows = self.rows()?;
            system.substitute(|row| rows.lane(row), op == Operation::None, y, stride);
        }
        Ok(())
    }
}

/// A triangular system, whose lanes give the slot and the index of each of their entries.
struct System<'a, T> {
    options: SolveOptions,
    size: usize,
    values: &'a [T],
}

impl<T: Scalar> System<'_, T> {
    fn value(&self, slot: usize) -> T {
        let conjugate = self.options.get_operation() == Operation::ConjugateTranspose;
        self.values.get(slot).map_or(T::ZERO, |&value| conjugated(conjugate, value))
    }

    fn pivot(&self, lane: usize, entries: impl Iterator<Item = (usize, usize)>) -> T {
        let diagonal = entries.filter(|&(_, index)| index == lane);
        diagonal.fold(T::ZERO, |sum, (slot, _)| sum + self.value(slot))
    }

    fn check_pivots<L>(&self, entries_of: impl Fn(usize) -> L) -> Result<(), Error>
    where
        L: Iterator<Item = (usize, usize)>,
    {
        let zero = (0..self.size).find(|&lane| self.pivot(lane, entries_of(lane)) == T::ZERO);
        zero.map_or(Ok(()), |row| Err(Error::ZeroPivot { row }))
    }

    /// By rows, each unknown subtracts those found before it. By columns, each is subtracted from
    /// the later ones.
    fn substitute<L>(&self, entries_of: impl Fn(usize) -> L, rows: bool, y: &mut [T], stride: usize)
    where
        L: Iterator<Item = (usize, usize)>,
    {
        let forward = self.options.is_forward();
        for step in 0..self.size {
            let lane = if forward { step } else { self.size - 1 - step };
            let in_triangle = |index| index != lane && (index < lane) == (forward == rows);
            let strict = || entries_of(lane).filter(|&(_, index)| in_triangle(index));
            let at = |y: &[T], index: usize| y.get(index * stride).copied().unwrap_or(T::ZERO);

            let mut unknown = at(y, lane);
            if rows {
                strict().for_each(|(slot, col)| unknown -= self.value(slot) * at(y, col));
            }
            if self.options.get_diag_type() == DiagType::NonUnit {
                unknown = unknown.over(self.pivot(lane, entries_of(lane)));
            }
            if let Some(y) = y.get_mut(lane * stride) {
                *y = unknown;
            }
            if !rows {
                for (slot, row) in strict() {
                    if let Some(y) = y.get_mut(row * stride) {
                        *y -= self.value(slot) * unknown;
                    }
                }
            }
        }
    }
}
