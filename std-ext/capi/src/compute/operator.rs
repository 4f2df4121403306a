//! The Krylov methods on a matrix that the caller applies.

use std::cell::Cell;
use std::ffi::c_void;

use sparsely_capi_common::error::{Fault, Report, Status};
use sparsely_capi_common::iteration::{Iteration, vectors};
use sparsely_capi_common::krylov::sparsely_krylov_workspace;
use sparsely_capi_common::memory::required;
use sparsely_capi_common::version::{Reserved, checked_argument};
use sparsely_capi_common::with_scalar;
use sparsely_std::descriptor::Operation;
use sparsely_std::solvers::{self, LinearOperator, Method, Preconditioner, PreconditionerKind};
use sparsely_std::solvers::{Outcome, Stopping, VectorSpace, gmres_workspace};
use sparsely_std::{Array, Error, Scalar, VectorPlan};

use super::settings::Settings;
use super::solver_options::{Checked, METHODS, Options, iterate, number_in};
use crate::hosted::dense::{Dense, column, column_mut};
use crate::hosted::failure::{Failure, guard};

pub type Apply = unsafe extern "C" fn(*mut c_void, *const c_void, *mut c_void) -> i32;

/// `sparsely_operator`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Operator {
    pub value_type: i32,
    pub rows: usize,
    pub cols: usize,
    pub apply: Option<Apply>,
    pub apply_adjoint: Option<Apply>,
    pub precondition: Option<Apply>,
    pub context: *mut c_void,
    pub reserved: Reserved,
}

impl AsRef<Reserved> for Operator {
    fn as_ref(&self) -> &Reserved {
        &self.reserved
    }
}

/// An operator whose callbacks are valid, and take vectors of `T`.
#[derive(Clone, Copy)]
struct Callbacks<'a, T> {
    given: &'a Operator,
    /// Set when a callback has failed. The error that ends the method then means nothing.
    failed: &'a Cell<bool>,
    values: std::marker::PhantomData<T>,
}

impl<T> Callbacks<'_, T> {
    fn call(
        &self,
        callback: Option<Apply>,
        (rows, cols): (usize, usize),
        x: &[T],
        y: &mut [T],
    ) -> Result<(), Error> {
        Array::X.check_length(cols, x.len())?;
        Array::Y.check_length(rows, y.len())?;
        let (x, y) = (x.as_ptr().cast(), y.as_mut_ptr().cast());
        // SAFETY: the caller vouches for the callback, and these are the lengths that it expects.
        let failed = callback.is_none_or(|apply| unsafe { apply(self.given.context, x, y) } != 0);
        self.failed.set(failed);
        if failed { Err(Error::NotConverged(solvers::Reason::Cancelled)) } else { Ok(()) }
    }
}

impl<T> LinearOperator for Callbacks<'_, T> {
    type Vector = [T];
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        (self.given.rows, self.given.cols)
    }

    fn apply(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        self.call(self.given.apply, self.shape(), x, y)
    }

    fn apply_adjoint(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        self.call(self.given.apply_adjoint, (self.given.cols, self.given.rows), x, y)
    }
}

impl<T: Scalar> Preconditioner<VectorPlan<T>> for Callbacks<'_, T> {
    fn precondition(
        &mut self,
        space: &mut VectorPlan<T>,
        r: &[T],
        z: &mut [T],
    ) -> Result<(), Error> {
        match self.given.precondition {
            None => space.copy(r, z),
            callback => self.call(callback, self.shape(), r, z),
        }
    }
}

impl<T: Scalar> Callbacks<'_, T> {
    fn solve(
        self,
        Checked { method, restart, .. }: Checked,
        (b, x): (&[T], &mut [T]),
        stopping: Stopping<'_, T::Real>,
        settings: &sparsely_std::Settings,
    ) -> Result<Outcome<T::Real>, Error> {
        let (rows, cols) = self.shape();
        let restart = restart.min(cols.max(1));
        let len = sparsely_krylov_workspace(number_in(&METHODS, method), rows, cols, restart);
        let (space, work) =
            (&mut VectorPlan::new(settings)?, &mut &mut settings.zeros::<T>(len)?[..]);
        match method {
            Method::Cg => solvers::cg(space, self, self, b, x, &mut vectors(work, rows), stopping),
            Method::Minres => {
                solvers::minres(space, self, self, b, x, &mut vectors(work, rows), stopping)
            }
            Method::Bicgstab => {
                solvers::bicgstab(space, self, self, b, x, &mut vectors(work, rows), stopping)
            }
            Method::Gmres => {
                let basis =
                    (0..gmres_workspace(restart).0).flat_map(|_| vectors::<T, 1>(work, rows));
                solvers::gmres(space, self, self, b, x, &mut Vec::from_iter(basis), work, stopping)
            }
            _ => {
                let (like_b, like_x) = (&mut vectors(work, rows), &mut vectors(work, cols));
                solvers::lsqr(space, self, b, x, like_b, like_x, stopping)
            }
        }
    }
}

/// The options with a Krylov method, if `a` has the callbacks for it.
fn suited(mut options: Checked, a: &Operator) -> Result<Checked, Fault> {
    if options.method == Method::Auto {
        options.method = if a.rows == a.cols { Method::Gmres } else { Method::Lsqr };
    }
    let is_lsqr = options.method == Method::Lsqr;
    if !METHODS[1..=5].contains(&options.method)
        || (options.preconditioner, options.operation)
            != (PreconditionerKind::Auto, Operation::None)
    {
        Err(Fault::Unsupported("an operator takes a Krylov method, and no preconditioner or op"))
    } else if is_lsqr && a.precondition.is_some() {
        Err(Fault::Unsupported("LSQR takes no preconditioner"))
    } else if a.apply.is_none() || (is_lsqr && a.apply_adjoint.is_none()) {
        Err(Fault::Argument("the operator lacks `apply`, or for LSQR `apply_adjoint`"))
    } else if !is_lsqr && a.rows != a.cols {
        Err(Error::NotSquare.into())
    } else {
        Ok(options)
    }
}

/// # Safety
/// The operands are what the header says.
unsafe fn solve<T: Scalar>(
    given: &Operator,
    (b, x): (&Dense, &Dense),
    options: Checked,
    settings: &sparsely_std::Settings,
    iteration: Option<&mut Iteration>,
) -> Result<(), Failure> {
    // SAFETY: the caller vouches for the operands.
    let (b, mut x) = unsafe { Dense::operands::<T>(b, x, &[])? };
    let (b, x) = (column(&b)?, column_mut(&mut x)?);
    Array::B.check_length(given.rows, b.len())?;
    Array::X.check_length(given.cols, x.len())?;
    iterate(iteration, |stopping| {
        if !options.from_guess {
            x.fill(T::ZERO);
        }
        let a = Callbacks { given, failed: &Cell::new(false), values: std::marker::PhantomData };
        match a.solve(options, (b, x), stopping, settings) {
            Err(_) if a.failed.get() => {
                Err(Failure::with_text(Status::Io, None, &"a callback failed"))
            }
            outcome => Ok(Some(outcome?)),
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_solve_operator(
    a: Option<&Operator>,
    b: Option<&Dense>,
    x: Option<&Dense>,
    options: Option<&Options>,
    settings: Option<&Settings>,
    iteration: Option<&mut Iteration>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid, and `T` is the type that its callbacks take.
    unsafe {
        guard(error, || {
            let (a, sides) = (checked_argument(a)?, (required(b)?, required(x)?));
            let (options, settings) =
                (suited(Checked::new(options, 1)?, a)?, Settings::of(settings));
            with_scalar!(a.value_type, T => solve::<T>(a, sides, options, &settings, iteration))
        })
    }
}
