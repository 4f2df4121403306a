//! What C may decide about a solve.

use sparsely_capi_common::error::Fault;
use sparsely_capi_common::iteration::Iteration;
use sparsely_capi_common::misuse::Misuse;
use sparsely_capi_common::types::descriptor;
use sparsely_capi_common::version::Reserved;
use sparsely_std::Real;
use sparsely_std::descriptor::Operation;
use sparsely_std::solvers::{Method, Outcome, PreconditionerKind, SolverOptions, Stopping};

pub const FROM_GUESS: u32 = 1;

/// In the order of their numbers.
pub const METHODS: [Method; 10] = [
    Method::Auto,
    Method::Cg,
    Method::Minres,
    Method::Bicgstab,
    Method::Gmres,
    Method::Lsqr,
    Method::Ldlt,
    Method::Cholesky,
    Method::Lu,
    Method::Substitution,
];

/// In the order of their numbers.
pub const PRECONDITIONERS: [PreconditionerKind; 6] = [
    PreconditionerKind::Auto,
    PreconditionerKind::None,
    PreconditionerKind::Jacobi,
    PreconditionerKind::Ic0,
    PreconditionerKind::Ilu0,
    PreconditionerKind::Amg,
];

/// The number of `value` in one of those lists.
pub fn number_in<V: PartialEq>(all: &[V], value: V) -> i32 {
    all.iter().position(|other| *other == value).map_or(0, |position| position as i32)
}

/// `sparsely_solver_options`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Options {
    pub method: i32,
    pub preconditioner: i32,
    pub op: i32,
    pub flags: u32,
    pub restart: usize,
    pub expected_solves: usize,
    pub reserved: Reserved,
}

/// [`Options`] that have been checked, with their defaults filled in.
#[derive(Clone, Copy)]
pub(super) struct Checked {
    pub(super) method: Method,
    pub(super) preconditioner: PreconditionerKind,
    pub(super) operation: Operation,
    pub(super) from_guess: bool,
    pub(super) restart: usize,
    expected_solves: usize,
}

impl Checked {
    /// `columns` is the number of solves to expect, unless the options have one.
    pub(super) fn new(given: Option<&Options>, columns: usize) -> Result<Self, Fault> {
        let given = given.copied().unwrap_or_default();
        given.reserved.check()?;
        if given.flags & !FROM_GUESS != 0 {
            return Err(Misuse::Flags.into());
        }
        let or = |number, default| if number == 0 { default } else { number };
        Ok(Self {
            method: *METHODS
                .get(given.method as usize)
                .ok_or("the method is not a sparsely_method")?,
            preconditioner: *PRECONDITIONERS
                .get(given.preconditioner as usize)
                .ok_or("the preconditioner is not a sparsely_preconditioning")?,
            operation: match given.op {
                0 => Operation::None,
                op => descriptor(op, Misuse::Operation)?,
            },
            from_guess: given.flags == FROM_GUESS,
            restart: or(given.restart, 30),
            expected_solves: or(given.expected_solves, columns.max(1)),
        })
    }
}

impl From<Checked> for SolverOptions {
    fn from(given: Checked) -> Self {
        let recipe = Self::new().method(given.method).preconditioner(given.preconditioner);
        recipe
            .operation(given.operation)
            .restart(given.restart)
            .expected_solves(given.expected_solves)
    }
}

/// Runs `solve` within the limits of `iteration`, if there is one, and tells it the outcome.
pub(super) fn iterate<R: Real, E: From<Fault>>(
    iteration: Option<&mut Iteration>,
    solve: impl FnOnce(Stopping<'static, R>) -> Result<Option<Outcome<R>>, E>,
) -> Result<(), E> {
    // SAFETY: every field is a number or a pointer.
    let defaults = &mut unsafe { std::mem::zeroed() };
    let iteration: &mut Iteration = iteration.unwrap_or(defaults);
    iteration.reserved.check().map_err(Fault::from)?;
    if iteration.restart != 0 {
        return Err(Fault::Argument("here the restart is set in the solver's options").into());
    }
    let outcome = solve(iteration.stopping().map_err(Fault::from)?)?;
    Ok(outcome.map_or(Ok(()), |outcome| iteration.record(outcome))?)
}
