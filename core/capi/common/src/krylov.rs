//! The Krylov methods. Each has its own function, so that firmware links only those that it calls,
//! and is compiled once for each value type.

use core::ffi::c_void;

use sparsely_core::descriptor::Operation;
use sparsely_core::solvers::{
    self, LinearOperator, Outcome, Slices, Stopping, VectorSpace, gmres_workspace,
};
use sparsely_core::{Error, Index, Scalar, Value, spmv};

use crate::error::{Fault, Report, Status, report_outcome};
use crate::iteration::{Iteration, vectors};
use crate::matrix::{Csr, with_stored_triangle};
use crate::memory::{check, span};
use crate::misuse::Misuse;
use crate::preconditioner::Preconditioner;
use crate::version::checked_argument;
use crate::with_csr_types;

pub const CG: i32 = 1;
pub const MINRES: i32 = 2;
pub const BICGSTAB: i32 = 3;
pub const GMRES: i32 = 4;
pub const LSQR: i32 = 5;

const DEFAULT_RESTART: usize = 30;
/// GMRES keeps a slice for each vector on the stack.
const LONGEST_RESTART: usize = 64;

#[unsafe(no_mangle)]
pub extern "C" fn sparsely_krylov_workspace(
    method: i32,
    rows: usize,
    cols: usize,
    restart: usize,
) -> usize {
    let (like_b, like_x, scalars) = match method {
        CG => (3, 0, 0),
        MINRES => (7, 0, 0),
        BICGSTAB => (6, 0, 0),
        GMRES => {
            let (vectors, scalars) = gmres_workspace(restart_length(restart));
            (vectors, 0, scalars)
        }
        LSQR => (2, 3, 0),
        _ => (0, 0, 0),
    };
    rows.saturating_mul(like_b).saturating_add(cols.saturating_mul(like_x)).saturating_add(scalars)
}

const fn restart_length(given: usize) -> usize {
    if given == 0 { DEFAULT_RESTART } else { given }
}

type Product<'a, T> = &'a dyn Fn(Operation, &[T], &mut [T]) -> Result<(), Error>;

/// A matrix, whatever its index types.
struct Operator<'a, T> {
    shape: (usize, usize),
    product: Product<'a, T>,
}

impl<T> LinearOperator for Operator<'_, T> {
    type Vector = [T];
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn apply(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        (self.product)(Operation::None, x, y)
    }

    fn apply_adjoint(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        (self.product)(Operation::ConjugateTranspose, x, y)
    }
}

/// A preconditioner that is known to suit the values, or none.
struct Checked<'a>(Option<&'a mut Preconditioner>);

impl<T: Scalar> solvers::Preconditioner<Slices<T>> for Checked<'_> {
    fn precondition(&mut self, space: &mut Slices<T>, r: &[T], z: &mut [T]) -> Result<(), Error> {
        match &mut self.0 {
            // SAFETY: `solve` has compared the types, and the caller vouches for the arrays.
            Some(preconditioner) => unsafe { preconditioner.apply(r, z) },
            None => space.copy(r, z),
        }
    }
}

/// The operands of a method, checked.
struct System<'a, T: Scalar> {
    a: Operator<'a, T>,
    m: Checked<'a>,
    b: &'a [T],
    x: &'a mut [T],
    work: &'a mut [T],
    restart: usize,
    stopping: Stopping<'static, T::Real>,
}

fn run_method<T: Scalar, const METHOD: i32>(
    system: System<'_, T>,
) -> Result<Outcome<T::Real>, Error> {
    let System { a, m, b, x, mut work, restart, stopping } = system;
    let (space, work, rows) = (&mut Slices::new(), &mut work, b.len());
    match METHOD {
        CG => solvers::cg(space, a, m, b, x, &mut vectors(work, rows), stopping),
        MINRES => solvers::minres(space, a, m, b, x, &mut vectors(work, rows), stopping),
        BICGSTAB => solvers::bicgstab(space, a, m, b, x, &mut vectors(work, rows), stopping),
        GMRES => {
            let (count, scalars) = gmres_workspace(restart);
            let scalars = work.split_off_mut(..scalars).unwrap_or_default();
            let mut basis = vectors::<T, { LONGEST_RESTART + 2 }>(work, rows);
            let basis = basis.get_mut(..count).unwrap_or_default();
            solvers::gmres(space, a, m, b, x, basis, scalars, stopping)
        }
        _ => {
            let (like_b, like_x) = (&mut vectors(work, rows), &mut vectors(work, x.len()));
            solvers::lsqr(space, a, b, x, like_b, like_x, stopping)
        }
    }
}

type Run<T> = fn(System<'_, T>) -> Result<Outcome<<T as Scalar>::Real>, Error>;

unsafe fn solve<T: Scalar, O: Index, I: Index>(
    (method, run): (i32, Run<T>),
    a: &Csr,
    m: Option<&mut Preconditioner>,
    (b, x): (*const c_void, *mut c_void),
    iteration: &mut Iteration,
) -> Result<(), Fault> {
    let (options, restart) =
        (a.options(Operation::None as i32)?, restart_length(iteration.restart));
    if method == GMRES && restart > LONGEST_RESTART {
        return Err(Misuse::Restart.into());
    }
    let work = iteration.work::<T>(sparsely_krylov_workspace(method, a.rows, a.cols, restart))?;
    let (b, x, [offsets, cols, values]) =
        (span::<T>(b, a.rows), span::<T>(x, a.cols), a.spans::<T, O, I>());
    let kept = m.as_ref().map_or(Ok([b; 3]), |m| m.spans(a.value_type))?;
    check(2, &[x, work, b, offsets, cols, values, kept[0], kept[1], kept[2]])?;
    // SAFETY: the caller vouches for the arrays, and those that are written overlap no other.
    let (a, b, x, work) =
        unsafe { (a.view::<T, O, I>()?, b.slice(), x.slice_mut(), work.slice_mut()) };
    let options = with_stored_triangle(options, &a);
    let product = |op, x: &[T], y: &mut [T]| {
        // Naming the fill mode here keeps the code that would infer it out of the image.
        let options = options.operation(op).fill_mode(options.get_fill_mode());
        spmv(options, <T as Value>::ONE, &a, x, T::ZERO, y)
    };
    let a = Operator { shape: a.shape(), product: &product };
    let system = System { a, m: Checked(m), b, x, work, restart, stopping: iteration.stopping()? };
    iteration.record(run(system)?)
}

unsafe fn call<const METHOD: i32>(
    a: Option<&Csr>,
    m: Option<&mut Preconditioner>,
    vectors: (*const c_void, *mut c_void),
    iteration: Option<&mut Iteration>,
    error: *mut Report,
) -> Status {
    let run = || {
        let (a, iteration) = (checked_argument(a)?, checked_argument(iteration)?);
        // SAFETY: the caller vouches for the arrays, and these are their types.
        with_csr_types!(a, (T, O, I) => unsafe { solve::<T, O, I>((METHOD, run_method::<T, METHOD>), a, m, vectors, iteration) })
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
}

macro_rules! preconditioned {
    ($($name:ident: $method:ident),+) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            a: Option<&Csr>,
            m: Option<&mut Preconditioner>,
            b: *const c_void,
            x: *mut c_void,
            iteration: Option<&mut Iteration>,
            error: *mut Report,
        ) -> Status {
            // SAFETY: the contract is the same.
            unsafe { call::<$method>(a, m, (b, x), iteration, error) }
        }
    )+};
}

preconditioned!(sparsely_cg: CG, sparsely_minres: MINRES, sparsely_bicgstab: BICGSTAB, sparsely_gmres: GMRES);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_lsqr(
    a: Option<&Csr>,
    b: *const c_void,
    x: *mut c_void,
    iteration: Option<&mut Iteration>,
    error: *mut Report,
) -> Status {
    // SAFETY: the contract is the same.
    unsafe { call::<LSQR>(a, None, (b, x), iteration, error) }
}
