//! The solver that suits the matrix: in one call, or as analyse, factor and solve.

use sparsely_capi_common::error::{Fault, Report, Status};
use sparsely_capi_common::iteration::Iteration;
use sparsely_capi_common::memory::required;
use sparsely_capi_common::with_csr_types;
use sparsely_std::solvers::{self, Recipe};
use sparsely_std::{Array, Index, Pattern, Scalar};

use super::handle;
use super::matrix::{Matrix, Sparse, gather};
use super::settings::Settings;
use super::solver_options::{Checked, METHODS, Options, PRECONDITIONERS, iterate, number_in};
use crate::hosted::dense::{Dense, column, column_mut};
use crate::hosted::failure::guard;

/// `sparsely_solver`.
pub struct Solver(Box<dyn Run>);

struct Typed<T: Scalar> {
    solver: solvers::Solver<T>,
    from_guess: bool,
    slots: usize,
    /// For a matrix that stores one triangle, the sources of all its values, and room for them.
    whole: Option<(Vec<i64>, Vec<T>)>,
}

impl<T: Scalar> Typed<T> {
    /// # Safety
    /// The arrays of `given` are as long as it says, and have these types.
    unsafe fn analyse<O: Index, I: Index>(
        given: &Sparse,
        options: Checked,
        settings: &sparsely_std::Settings,
    ) -> Result<Solver, Fault> {
        // SAFETY: the caller vouches for the arrays.
        let a = unsafe { given.view::<T, O, I>()? };
        let (solver, whole) = match given.expanded(&a, settings)? {
            None => (solvers::Solver::analyse(&a, options, settings)?, None),
            Some(whole) => {
                let solver = solvers::Solver::analyse(&whole.a.as_any(), options, settings)?;
                (solver, Some((whole.sources, whole.a.into_parts().1)))
            }
        };
        let (from_guess, slots) = (options.from_guess, a.values().len());
        Ok(Solver(Box::new(Self { solver, from_guess, slots, whole })))
    }
}

/// A solver without its value type.
///
/// # Safety
/// For each method, the operands are what the header says.
trait Run {
    unsafe fn factor(&mut self, a: &Sparse) -> Result<(), Fault>;
    unsafe fn solve(
        &mut self,
        b: &Dense,
        x: &Dense,
        how: Option<&mut Iteration>,
    ) -> Result<(), Fault>;
    fn recipe(&self) -> Recipe;
}

impl<T: Scalar> Run for Typed<T> {
    unsafe fn factor(&mut self, a: &Sparse) -> Result<(), Fault> {
        // SAFETY: the caller vouches for the array.
        let stored = unsafe { a.values(self.slots)? };
        let values = self.whole.as_mut().map_or(stored, |(sources, values)| {
            gather(sources, stored, values);
            values
        });
        Ok(self.solver.factor(values)?)
    }

    unsafe fn solve(
        &mut self,
        b: &Dense,
        x: &Dense,
        how: Option<&mut Iteration>,
    ) -> Result<(), Fault> {
        // SAFETY: the caller vouches for the operands.
        let (b, mut x) = unsafe { Dense::operands::<T>(b, x, &[])? };
        let ((rows, cols), count) = (self.solver.shape(), b.ncols());
        Array::B.check_shape((rows, count), b.shape())?;
        Array::X.check_shape((cols, count), x.shape())?;
        iterate(how, |stopping| {
            if !self.from_guess {
                let (layout, values) = x.parts_mut();
                match layout.slots() == cols * count {
                    true => values.fill(T::ZERO),
                    false => layout.positions().for_each(|at| values[at.value] = T::ZERO),
                }
            }
            Ok(match (column(&b), column_mut(&mut x)) {
                (Ok(b), Ok(x)) => Some(self.solver.solve(b, x, stopping)?),
                _ => self.solver.solve_columns(&b, &mut x, stopping)?.pop(),
            })
        })
    }

    fn recipe(&self) -> Recipe {
        self.solver.choice().recipe
    }
}

unsafe fn analyse(
    a: Option<&Matrix<'_>>,
    options: Checked,
    settings: Option<&Settings>,
) -> Result<Solver, Fault> {
    let (a, settings) = (Sparse::of(a)?, Settings::of(settings));
    // SAFETY: the caller vouches for the arrays, and these are their types.
    with_csr_types!(a.fields, (T, O, I) => unsafe { Typed::<T>::analyse::<O, I>(&a, options, &settings) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_solve(
    a: Option<&Matrix<'_>>,
    b: Option<&Dense>,
    x: Option<&Dense>,
    options: Option<&Options>,
    settings: Option<&Settings>,
    iteration: Option<&mut Iteration>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe {
        guard(error, || {
            let (b, x) = (required(b)?, required(x)?);
            Ok(analyse(a, Checked::new(options, b.cols)?, settings)?.0.solve(b, x, iteration)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_solver_analyse(
    a: Option<&Matrix<'_>>,
    options: Option<&Options>,
    settings: Option<&Settings>,
    solver: Option<&mut *mut Solver>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe {
        handle::create(solver, error, || Ok(analyse(a, Checked::new(options, 1)?, settings)?))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_solver_factor(
    solver: Option<&mut Solver>,
    a: Option<&Matrix<'_>>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe { guard(error, || Ok(required(solver)?.0.factor(&Sparse::of(a)?)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_solver_solve(
    solver: Option<&mut Solver>,
    b: Option<&Dense>,
    x: Option<&Dense>,
    iteration: Option<&mut Iteration>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe {
        guard(error, || Ok(required(solver)?.0.solve(required(b)?, required(x)?, iteration)?))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_solver_choice(
    solver: Option<&Solver>,
    choice: Option<&mut Options>,
    error: *mut Report,
) -> Status {
    let work = || {
        let (recipe, choice) = (required(solver)?.0.recipe(), required(choice)?);
        choice.method = number_in(&METHODS, recipe.method);
        choice.preconditioner = number_in(&PRECONDITIONERS, recipe.preconditioner);
        Ok(())
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { guard(error, work) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_solver_free(solver: *mut Solver) {
    // SAFETY: the caller gives it up.
    unsafe { handle::free(solver) }
}
