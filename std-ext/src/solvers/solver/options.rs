//! What a caller may decide about a solve.

use std::fmt;

use crate::descriptor::Operation;

macro_rules! named {
    ($($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $string:literal,)+ })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* $variant,)+
        }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its name on the command line.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $string,)+
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    )+};
}

named! {
    /// How a [`Solver`](super::Solver) solves.
    Method {
        /// Whichever the matrix suggests, and another if that fails.
        #[default]
        Auto = "auto",
        /// Conjugate gradients, for a positive definite matrix.
        Cg = "cg",
        /// For a symmetric or Hermitian matrix.
        Minres = "minres",
        /// For a square matrix, in little memory.
        Bicgstab = "bicgstab",
        /// For a square matrix, with a residual that never rises.
        Gmres = "gmres",
        /// Least squares, for any matrix.
        Lsqr = "lsqr",
        /// Factors without pivoting, for a definite, quasi-definite or saddle-point matrix.
        Ldlt = "ldlt",
        /// Factors of a positive definite matrix.
        Cholesky = "cholesky",
        /// Factors with pivoting, for a square matrix.
        Lu = "lu",
        /// For a triangular matrix.
        Substitution = "substitution",
    }

    /// The preconditioner of a Krylov [`Method`].
    PreconditionerKind {
        /// Whichever the matrix suggests, and another if that fails.
        #[default]
        Auto = "auto",
        /// None.
        None = "none",
        /// The inverse of the diagonal; under MINRES, of its magnitudes.
        Jacobi = "jacobi",
        /// Incomplete Cholesky, in the matrix's own order, with a shift if it needs one.
        Ic0 = "ic0",
        /// Incomplete LU, in the matrix's own order.
        Ilu0 = "ilu0",
        /// Algebraic multigrid, as in [`Amg`](crate::solvers::Amg).
        Amg = "amg",
    }
}

impl Method {
    pub(super) fn factors(self) -> bool {
        matches!(self, Self::Ldlt | Self::Cholesky | Self::Lu)
    }
}

/// The choices that are not left to a [`Solver`](super::Solver). A [`Method`] converts to these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct SolverOptions {
    pub(super) method: Method,
    pub(super) preconditioner: PreconditionerKind,
    pub(super) operation: Operation,
    pub(super) restart: usize,
    pub(super) expected_solves: usize,
}

impl SolverOptions {
    /// Leaves everything to the solver, for one right-hand side.
    pub const fn new() -> Self {
        let (method, preconditioner) = (Method::Auto, PreconditionerKind::Auto);
        Self { method, preconditioner, operation: Operation::None, restart: 30, expected_solves: 1 }
    }

    /// Sets the method.
    pub const fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets the preconditioner. An automatic method is then a Krylov one.
    pub const fn preconditioner(self, preconditioner: PreconditionerKind) -> Self {
        Self { preconditioner, ..self }
    }

    /// Solves `op(A) x = b`.
    pub const fn operation(self, operation: Operation) -> Self {
        Self { operation, ..self }
    }

    /// Sets the iterations after which GMRES restarts. The default is 30.
    pub const fn restart(self, restart: usize) -> Self {
        Self { restart, ..self }
    }

    /// Sets how many right-hand sides one set of values will serve. Many favour a factorisation.
    pub const fn expected_solves(self, expected_solves: usize) -> Self {
        Self { expected_solves, ..self }
    }
}

impl Default for SolverOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Method> for SolverOptions {
    fn from(method: Method) -> Self {
        Self::new().method(method)
    }
}
