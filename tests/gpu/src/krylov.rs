//! The Krylov methods on a device, against the same program on the CPU.

use std::ops::ControlFlow;

use sparsely_gpu::Device;
use sparsely_gpu::host::descriptor::Operation;
use sparsely_gpu::host::executor::*;
use sparsely_gpu::host::solvers::{self, LinearOperator, Outcome, Preconditioner, Reason};
use sparsely_gpu::host::solvers::{Identity, Progress, Stopping, gmres_workspace, norm};
use sparsely_gpu::host::{Complex, Real, Scalar, Settings, SparseMatrix};
use sparsely_suite::narrow;

/// An iterative method. GMRES has its restart length.
#[allow(missing_docs, reason = "they are the methods' names")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Cg,
    Minres,
    Bicgstab,
    Gmres(usize),
    Lsqr,
}

/// Every method.
pub const METHODS: [Method; 5] =
    [Method::Cg, Method::Minres, Method::Bicgstab, Method::Gmres(7), Method::Lsqr];

/// A preconditioner.
#[allow(missing_docs, reason = "they are the preconditioners' names")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum With {
    Nothing,
    Jacobi,
    Ic0,
    Ilu0,
}

/// One matrix and one preconditioner on an executor, with the work vectors of one method.
#[allow(missing_debug_implementations, reason = "an executor's plans need have none")]
pub struct System<E: Executor, T: Scalar> {
    method: Method,
    space: E::VectorPlan<T>,
    a: WithAdjoint<E::PackedSpmvPlan<T>>,
    preconditioner: Box<dyn Preconditioner<E::VectorPlan<T>>>,
    like_b: [Box<E::Vector<T>>; 2],
    like_x: Vec<Box<E::Vector<T>>>,
}

impl<E: Executor + 'static, T: Scalar> System<E, T> {
    /// Makes the plans, and work vectors that hold NaN.
    pub fn new(a: &SparseMatrix<T>, method: Method, with: With, on: &E) -> Result<Self, E::Error> {
        let vector = |len| on.upload(&narrow(&vec![f64::NAN.into(); len]));
        let vectors = if let Method::Gmres(restart) = method { restart + 2 } else { 7 };
        let adjoint = (method == Method::Lsqr).then_some(Operation::ConjugateTranspose);
        let adjoint = adjoint.map(|operation| on.packed_spmv_plan(a, operation)).transpose()?;
        Ok(Self {
            method,
            space: on.vector_plan()?,
            a: WithAdjoint(on.packed_spmv_plan(a, Operation::None)?, adjoint),
            preconditioner: match with {
                With::Nothing => Box::new(Identity),
                With::Jacobi => Box::new(on.jacobi(a)?),
                With::Ic0 => Box::new(TriangularFactors::ic0(a, on)?),
                With::Ilu0 => Box::new(TriangularFactors::ilu0(a, on)?),
            },
            like_b: [vector(a.nrows())?, vector(a.nrows())?],
            like_x: (0..vectors).map(|_| vector(a.ncols())).collect::<Result<_, _>>()?,
        })
    }

    /// Runs the method.
    pub fn solve(
        &mut self,
        b: &E::Vector<T>,
        x: &mut E::Vector<T>,
        stopping: Stopping<'_, T::Real>,
    ) -> Result<Outcome<T::Real>, E::Error> {
        fn first<V, const N: usize>(vectors: &mut [V]) -> &mut [V; N] {
            vectors.first_chunk_mut().unwrap()
        }
        let Self { method, space, a, preconditioner, like_b, like_x } = self;
        let m = &mut **preconditioner;
        match *method {
            Method::Cg => solvers::cg(space, a, m, b, x, first(like_x), stopping),
            Method::Minres => solvers::minres(space, a, m, b, x, first(like_x), stopping),
            Method::Bicgstab => solvers::bicgstab(space, a, m, b, x, first(like_x), stopping),
            Method::Gmres(restart) => {
                let scalars = &mut vec![T::ZERO; gmres_workspace(restart).1];
                solvers::gmres(space, a, m, b, x, like_x, scalars, stopping)
            }
            Method::Lsqr => solvers::lsqr(space, a, b, x, like_b, first(like_x), stopping),
        }
    }
}

struct WithAdjoint<P>(P, Option<P>);

impl<P: LinearOperator> LinearOperator for WithAdjoint<P> {
    type Vector = P::Vector;
    type Error = P::Error;

    fn shape(&self) -> (usize, usize) {
        self.0.shape()
    }

    fn apply(&mut self, x: &P::Vector, y: &mut P::Vector) -> Result<(), P::Error> {
        self.0.apply(x, y)
    }

    fn apply_adjoint(&mut self, x: &P::Vector, y: &mut P::Vector) -> Result<(), P::Error> {
        self.1.as_mut().unwrap().apply(x, y)
    }
}

/// Solves from zero, and gives the solution too.
pub fn solve<E: Executor + 'static, T: Scalar>(
    on: &E,
    (a, b): (&SparseMatrix<T>, &[T]),
    (method, with): (Method, With),
    stopping: Stopping<'_, T::Real>,
) -> (Outcome<T::Real>, Vec<T>) {
    let (b, mut x) = (on.upload(b).unwrap(), on.zero_vector(a.ncols()).unwrap());
    let outcome = System::new(a, method, with, on).unwrap().solve(&b, &mut x, stopping).unwrap();
    (outcome, on.download(&x).unwrap())
}

fn number<T: Scalar>(re: f64, im: f64) -> T {
    narrow(&[Complex::new(re, im)])[0]
}

/// A system on a grid of `side` by `side`, times `scale`. It is Hermitian and definite unless it
/// has a `drift`.
pub fn grid<T: Scalar>(side: usize, drift: f64, scale: f64) -> (SparseMatrix<T>, Vec<T>) {
    let size = side * side;
    let mut entries = Vec::from_iter((0..size).map(|i| (i, i, 4.2 + (i % 5) as f64, 0.0)));
    let across = (1..size).filter(|i| i % side > 0).map(|i| (i, i - 1));
    for (i, j) in across.chain((side..size).map(|i| (i, i - side))) {
        entries.extend([(i, j, -1.0 - drift, 0.25), (j, i, -1.0 + drift, -0.25)]);
    }
    let entries = entries.iter().map(|&(i, j, re, im)| (i, j, number(scale * re, scale * im)));
    let b = (0..size).map(|i| number((i as f64).sin(), (i as f64).cos())).collect();
    (SparseMatrix::from_triplets((size, size), entries).unwrap(), b)
}

fn small<T: Scalar>(rows: &[&[f64]], b: &[f64]) -> (SparseMatrix<T>, Vec<T>) {
    let row = |(i, row): (usize, &&[f64])| {
        Vec::from_iter(row.iter().enumerate().map(|(j, &value)| (i, j, number(value, 0.0))))
    };
    let entries = rows.iter().enumerate().flat_map(row);
    let a = SparseMatrix::from_triplets((rows.len(), rows[0].len()), entries).unwrap();
    (a, b.iter().map(|&b| number(b, 0.0)).collect())
}

/// Every method and preconditioner, and every way for a solve to end.
pub fn check<T: Scalar>(device: &Device) {
    multigrid::<T>(device);
    for method in METHODS {
        let drift = if matches!(method, Method::Cg | Method::Minres) { 0.0 } else { 0.5 };
        let factors = if drift == 0.0 { With::Ic0 } else { With::Ilu0 };
        let system = grid::<T>(6, drift, 1.0);
        for with in [With::Nothing, With::Jacobi, factors] {
            if method != Method::Lsqr || with == With::Nothing {
                assert_eq!(same(device, &system, (method, with), Stopping::new), Reason::Converged);
            }
        }
        let plain = (method, With::Nothing);
        let limited = same(device, &system, plain, || Stopping::new().max_iterations(5));
        assert_eq!(limited, Reason::IterationLimit);
        callbacks(device, &system, method);

        // Here the squares of the matrix's products leave the range of the type.
        let far = (T::Real::MIN_POSITIVE.to_f64().log2() * 0.65).round().exp2();
        for scale in [far, 1.0 / far] {
            let scaled = grid::<T>(3, drift, scale);
            assert_eq!(same(device, &scaled, plain, Stopping::new), Reason::Converged);
        }
    }

    let (indefinite, turn) = (&[&[1.0, 0.0][..], &[0.0, -2.0]], &[&[0.0, 1.0][..], &[-1.0, 0.0]]);
    let (singular, tall) = (&[&[1.0, 0.0][..], &[0.0, 0.0]], &[&[1.0][..], &[1.0]]);
    // Its first residual is orthogonal to its second, so BiCGStab needs a new shadow.
    let new_shadow = &[&[1.0, 0.0, 1.0][..], &[1.0, 1.0, 0.0], &[0.0, 1.0, 1.0]];
    let cases: [(&[&[f64]], &[f64], _, _, _); 9] = [
        (indefinite, &[1.0, 1.0], Method::Cg, With::Nothing, Reason::IndefiniteMatrix),
        (indefinite, &[0.0, 1.0], Method::Cg, With::Jacobi, Reason::IndefinitePreconditioner),
        (indefinite, &[1.0, 1.0], Method::Minres, With::Nothing, Reason::Converged),
        (indefinite, &[1.0, 0.0], Method::Bicgstab, With::Nothing, Reason::Converged),
        (turn, &[1.0, 0.0], Method::Bicgstab, With::Nothing, Reason::Breakdown),
        (new_shadow, &[1.0, 0.0, 0.0], Method::Bicgstab, With::Nothing, Reason::Converged),
        (singular, &[0.0, 1.0], Method::Minres, With::Nothing, Reason::Breakdown),
        (singular, &[0.0, 1.0], Method::Gmres(7), With::Nothing, Reason::Breakdown),
        (tall, &[1.0, 3.0], Method::Lsqr, With::Nothing, Reason::LeastSquares),
    ];
    for (rows, b, method, with, reason) in cases {
        assert_eq!(same(device, &small::<T>(rows, b), (method, with), Stopping::new), reason);
    }
}

/// A `Solver` with multigrid has the same cycle on a device, and takes new values there.
fn multigrid<T: Scalar>(device: &Device) {
    fn solve<T: Scalar>(on: &impl Executor, drift: f64) -> Outcome<T::Real> {
        let ((first, _), (a, b)) = (grid::<T>(11, drift, 3.0), grid::<T>(11, drift, 1.0));
        let options =
            solvers::SolverOptions::new().preconditioner(solvers::PreconditionerKind::Amg);
        let (mut solver, mut x) =
            (solvers::Solver::new(&first, options, on).unwrap(), vec![T::ZERO; b.len()]);
        solver.factor(a.values()).unwrap();
        let outcome = solver.solve(&b, &mut x, Stopping::new()).unwrap();
        let r = Vec::from_iter((&a * &x).unwrap().iter().zip(&b).map(|(&y, &b)| b - y));
        assert!(outcome.converged() && norm(&r) <= norm(&b) * Real::from_f64(2e-4), "{solver:?}");
        outcome
    }
    for drift in [0.0, 0.2] {
        let (found, expected) = (solve::<T>(device, drift), solve::<T>(&Settings::new(), drift));
        assert!(
            found.iterations.abs_diff(expected.iterations) <= 1,
            "{found}, but on the CPU {expected}"
        );
    }
}

/// Checks that the device ends as the CPU does, and gives the reason.
fn same<T: Scalar>(
    device: &Device,
    (a, b): &(SparseMatrix<T>, Vec<T>),
    how: (Method, With),
    stopping: fn() -> Stopping<'static, T::Real>,
) -> Reason {
    let (expected, solution) = solve(&Settings::new(), (a, b), how, stopping());
    let (found, x) = solve(device, (a, b), how, stopping());
    let case = format!("{how:?} in {}: {found}, but on the CPU {expected}", T::NAME);
    assert!(found.reason == expected.reason, "{case}");
    // Sums are taken in another order, so an estimate may fall on the other side of the target.
    let slack = usize::from(found.converged() && found.iterations > 3);
    assert!(found.iterations.abs_diff(expected.iterations) <= slack, "{case}");
    let difference = Vec::from_iter(x.iter().zip(&solution).map(|(&x, &y)| x - y));
    let allowed = T::Real::EPSILON.sqrt() * norm(&solution) * Real::from_f64(4.0);
    assert!(norm(&difference) <= allowed, "{case}");
    found.reason
}

/// The callback sees each iteration once, and `x` is that of the iterations that are reported.
fn callbacks<T: Scalar>(device: &Device, (a, b): &(SparseMatrix<T>, Vec<T>), method: Method) {
    let (how, mut seen) = ((method, With::Nothing), Vec::new());
    let mut callback = |progress: Progress<T::Real>| {
        seen.push(progress.iterations);
        if progress.iterations < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let (cancelled, x) = solve(device, (a, b), how, Stopping::new().callback(&mut callback));
    assert_eq!((cancelled.reason, &seen[..]), (Reason::Cancelled, &[1, 2][..]), "{method:?}");
    let limited = solve(device, (a, b), how, Stopping::new().max_iterations(cancelled.iterations));
    assert!(limited.1 == x, "{method:?}");
}
