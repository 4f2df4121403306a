//! Plans for the products and the triangular solve.

use std::ffi::c_void;

use sparsely_capi_common::error::{Fault, Report, Status};
use sparsely_capi_common::memory::{required, scalar};
use sparsely_capi_common::misuse::Misuse;
use sparsely_capi_common::ops::solve_options;
use sparsely_capi_common::with_csr_types;
use sparsely_std::descriptor::Operation;
use sparsely_std::{Index, PackedSolvePlan, PackedSpmvPlan, Scalar, SolvePlan, SpmmPlan, SpmvPlan};

use super::handle;
use super::matrix::{Matrix, Sparse};
use super::settings::Settings;
use crate::hosted::dense::{Dense, column, column_mut};
use crate::hosted::failure::guard;

pub const BORROW_VALUES: u32 = 1;

/// `sparsely_plan`.
pub struct Plan(Box<dyn Run>);

#[derive(Clone, Copy)]
enum Job {
    Spmv,
    Spmm,
    Solve,
}

struct Typed<T> {
    kernel: Kernel<T>,
    slots: usize,
    values: Values<T>,
}

enum Kernel<T> {
    Spmv(SpmvPlan<T>),
    PackedSpmv(PackedSpmvPlan<T>),
    Spmm(SpmmPlan<T>),
    Solve(SolvePlan<T>),
    PackedSolve(PackedSolvePlan<T>),
}

enum Values<T> {
    /// The kernel has them.
    Packed,
    Copied(Vec<T>),
    /// The caller's, which last until the plan is freed or given others.
    Borrowed(*const [T]),
}

impl<T: Scalar> Typed<T> {
    /// # Safety
    /// The arrays of `given` are as long as it says, and have these types.
    unsafe fn plan<O: Index, I: Index>(
        (job, op, borrows): (Job, i32, bool),
        given: &Sparse,
        settings: &sparsely_std::Settings,
    ) -> Result<Plan, Fault> {
        // SAFETY: the caller vouches for the arrays.
        let a = &unsafe { given.view::<T, O, I>()? };
        let (pattern, slots) = (a.pattern(), a.values().len());
        let kernel = match (job, borrows) {
            (Job::Spmv, true) => {
                Kernel::Spmv(SpmvPlan::new(pattern, given.options(op, a)?, settings)?)
            }
            (Job::Spmv, false) => {
                Kernel::PackedSpmv(PackedSpmvPlan::new(a, given.options(op, a)?, settings)?)
            }
            (Job::Spmm, _) => {
                let operation = given.options(op, a)?.get_operation();
                given.check_general()?;
                Kernel::Spmm(SpmmPlan::new(pattern, operation, settings)?)
            }
            (Job::Solve, true) => {
                Kernel::Solve(SolvePlan::new(pattern, solve_options(op, &given.fields)?, settings)?)
            }
            (Job::Solve, false) => {
                let options = solve_options(op, &given.fields)?;
                Kernel::PackedSolve(PackedSolvePlan::new(a, options, settings)?)
            }
        };
        let values = match job {
            _ if borrows => Values::Borrowed(a.values()),
            Job::Spmm => {
                let mut copy = settings.room(slots)?;
                copy.extend_from_slice(a.values());
                Values::Copied(copy)
            }
            Job::Spmv | Job::Solve => Values::Packed,
        };
        Ok(Plan(Box::new(Self { kernel, slots, values })))
    }
}

impl<T> Values<T> {
    /// # Safety
    /// Borrowed values are still the caller's to lend.
    unsafe fn as_slice(&self) -> &[T] {
        match self {
            Self::Packed => &[],
            Self::Copied(values) => values,
            // SAFETY: the caller vouches for the array.
            Self::Borrowed(values) => unsafe { &**values },
        }
    }
}

type Scalars = [*const c_void; 2];

/// A plan without its value type.
///
/// # Safety
/// For each method, the operands are what the header says.
trait Run {
    unsafe fn set_values(&mut self, a: &Sparse) -> Result<(), Fault>;
    unsafe fn multiply(&mut self, scalars: Scalars, x: &Dense, y: &Dense) -> Result<(), Fault>;
    unsafe fn solve(&mut self, alpha: *const c_void, b: &Dense, x: &Dense) -> Result<(), Fault>;
}

impl<T: Scalar> Run for Typed<T> {
    unsafe fn set_values(&mut self, a: &Sparse) -> Result<(), Fault> {
        // SAFETY: the caller vouches for the array.
        let new = unsafe { a.values(self.slots)? };
        match (&mut self.kernel, &mut self.values) {
            (Kernel::PackedSpmv(plan), _) => plan.set_values(new)?,
            (Kernel::PackedSolve(plan), _) => plan.set_values(new)?,
            (_, Values::Copied(values)) => values.copy_from_slice(new),
            (_, values) => *values = Values::Borrowed(new),
        }
        Ok(())
    }

    unsafe fn multiply(
        &mut self,
        [alpha, beta]: Scalars,
        x: &Dense,
        y: &Dense,
    ) -> Result<(), Fault> {
        // SAFETY: the caller vouches for the operands.
        let (alpha, beta, values) =
            unsafe { (scalar(alpha)?, scalar(beta)?, self.values.as_slice()) };
        // SAFETY: as above.
        let (x, mut y) = unsafe { Dense::operands(x, y, values)? };
        Ok(match &mut self.kernel {
            Kernel::Spmv(plan) => plan.run(alpha, values, column(&x)?, beta, column_mut(&mut y)?),
            Kernel::PackedSpmv(plan) => plan.run(alpha, column(&x)?, beta, column_mut(&mut y)?),
            Kernel::Spmm(plan) => plan.run(alpha, values, &x, beta, &mut y),
            _ => return Err(Fault::Argument("the plan is for a solve")),
        }?)
    }

    unsafe fn solve(&mut self, alpha: *const c_void, b: &Dense, x: &Dense) -> Result<(), Fault> {
        // SAFETY: the caller vouches for the operands.
        let (alpha, values) = unsafe { (scalar(alpha)?, self.values.as_slice()) };
        // SAFETY: as above.
        let (b, mut x) = unsafe { Dense::operands(b, x, values)? };
        Ok(match (&mut self.kernel, column(&b), column_mut(&mut x)) {
            (Kernel::Solve(plan), Ok(b), Ok(x)) => plan.spsv(alpha, values, b, x),
            (Kernel::PackedSolve(plan), Ok(b), Ok(x)) => plan.spsv(alpha, b, x),
            (Kernel::Solve(plan), ..) => plan.spsm(alpha, values, Operation::None, &b, &mut x),
            (Kernel::PackedSolve(plan), ..) => plan.spsm(alpha, Operation::None, &b, &mut x),
            _ => return Err(Fault::Argument("the plan is for a product")),
        }?)
    }
}

macro_rules! export {
    ($($name:ident = $job:ident;)+) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            op: i32,
            a: Option<&Matrix<'_>>,
            flags: u32,
            settings: Option<&Settings>,
            plan: Option<&mut *mut Plan>,
            error: *mut Report,
        ) -> Status {
            // SAFETY: the caller's pointers are valid.
            unsafe { handle::create(plan, error, || Ok(new_plan(Job::$job, op, a, flags, settings)?)) }
        }
    )+};
}

export! {
    sparsely_plan_spmv = Spmv;
    sparsely_plan_spmm = Spmm;
    sparsely_plan_triangular = Solve;
}

unsafe fn new_plan(
    job: Job,
    op: i32,
    a: Option<&Matrix<'_>>,
    flags: u32,
    settings: Option<&Settings>,
) -> Result<Plan, Fault> {
    if flags & !BORROW_VALUES != 0 {
        return Err(Misuse::Flags.into());
    }
    let (a, settings) = (Sparse::of(a)?, Settings::of(settings));
    // SAFETY: the caller vouches for the arrays, and these are their types.
    with_csr_types!(a.fields, (T, O, I) => unsafe {
        Typed::<T>::plan::<O, I>((job, op, flags == BORROW_VALUES), &a, &settings)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_plan_set_values(
    plan: Option<&mut Plan>,
    a: Option<&Matrix<'_>>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe { guard(error, || Ok(required(plan)?.0.set_values(&Sparse::of(a)?)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_plan_multiply(
    plan: Option<&mut Plan>,
    alpha: *const c_void,
    x: Option<&Dense>,
    beta: *const c_void,
    y: Option<&Dense>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe {
        guard(error, || {
            Ok(required(plan)?.0.multiply([alpha, beta], required(x)?, required(y)?)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_plan_solve(
    plan: Option<&mut Plan>,
    alpha: *const c_void,
    b: Option<&Dense>,
    x: Option<&Dense>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe { guard(error, || Ok(required(plan)?.0.solve(alpha, required(b)?, required(x)?)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_plan_free(plan: *mut Plan) {
    // SAFETY: the caller gives it up.
    unsafe { handle::free(plan) }
}
