//! What a solve costs the host. `sparsely_gpu_check::krylov` checks its results.

use sparsely_gpu::host::descriptor::Operation;
use sparsely_gpu::host::solvers::{Identity, Preconditioner, Stopping, VectorSpace, cg};
use sparsely_gpu::host::{Executor, Settings, SparseMatrix};
use sparsely_gpu::{Backend, Buffer, Error, PackedSpmvPlan, VectorPlan};
use sparsely_gpu_check::krylov::{self, METHODS, Method, System, With};

use crate::stand_in::{Call, calls, device};

const CUDA: Backend = Backend::Cuda;

/// A matrix on which every method is slow. Its IC0 and ILU0 are not exact.
fn chain(size: usize) -> SparseMatrix {
    let links = (1..size).map(|i| (i, i - 1)).chain((3..size).map(|i| (i, i - 3)));
    let beside = links.flat_map(|(i, j)| [(i, j, -1.0), (j, i, -1.0)]);
    SparseMatrix::from_triplets((size, size), (0..size).map(|i| (i, i, 4.0)).chain(beside)).unwrap()
}

#[test]
fn the_host_waits_once_for_a_batch_of_iterations() -> Result<(), Error> {
    const ITERATIONS: usize = 16;
    let (device, a) = (device(CUDA), chain(300));
    let b = device.upload(&Vec::from_iter((0..300).map(|i| f64::from(i).sqrt())))?;
    let methods = METHODS.map(|method| match method {
        Method::Gmres(_) => Method::Gmres(ITERATIONS),
        other => other,
    });
    let preconditioned = [(Method::Cg, With::Ic0), (Method::Bicgstab, With::Ilu0)];
    for (method, with) in
        methods.map(|method| (method, With::Jacobi)).into_iter().chain(preconditioned)
    {
        let mut system = System::new(&a, method, with, &device)?;
        let mut costs = |iterations| {
            let mut x = device.zero_vector(300)?;
            let now = || [Call::Synchronize, Call::Allocate].map(|call| calls(CUDA, call));
            let (before, stopping) = (now(), Stopping::new().rtol(0.0).max_iterations(iterations));
            assert_eq!(system.solve(&b, &mut x, stopping)?.iterations, iterations);
            Ok::<_, Error>([now()[0] - before[0], now()[1] - before[1]])
        };
        costs(1)?;
        let ([few, _], [many, allocations]) = (costs(1)?, costs(ITERATIONS)?);
        assert_eq!((many - few, allocations), (3, 0), "{method:?} with {with:?}");
    }
    Ok(())
}

/// It outlasts the ring of registers many times, and reaches the largest batch.
#[test]
fn a_long_solve_waits_ever_more_rarely() {
    let (device, a) = (device(CUDA), chain(150));
    let (b, how) = (Vec::from_iter((0..150).map(f64::from)), (Method::Lsqr, With::Nothing));
    let stopping = || Stopping::new().rtol(1e-12);
    let (expected, _) = krylov::solve(&Settings::new(), (&a, &b), how, stopping());
    let mut system = System::new(&a, how.0, how.1, &device).unwrap();
    let (b, mut x) = (device.upload(&b).unwrap(), device.zero_vector(150).unwrap());
    let before = calls(CUDA, Call::Synchronize);
    let outcome = system.solve(&b, &mut x, stopping()).unwrap();
    let waits = (calls(CUDA, Call::Synchronize) - before) as usize;
    println!("{waits} waits: {outcome}, and on the CPU {expected}");
    assert!(outcome.converged() && outcome.iterations > 200, "{outcome}");
    assert!(outcome.iterations.abs_diff(expected.iterations) < outcome.iterations / 10);
    assert!(waits < outcome.iterations / 6, "{waits} waits for {outcome}");
}

/// One batch of its columns is more than the log holds.
#[test]
fn gmres_may_have_any_restart_length() {
    let size = 110;
    let shift = (0..size).map(|i| ((i + 1) % size, i, 1.0));
    let a = SparseMatrix::from_triplets((size, size), shift).unwrap();
    let b = Vec::from_iter((0..size).map(|i| f64::from(u8::from(i == 0))));
    let how = (Method::Gmres(size), With::Nothing);
    let (outcome, _) = krylov::solve(&device(CUDA), (&a, &b), how, Stopping::new());
    assert!(outcome.converged() && outcome.iterations == size, "{outcome}");
}

#[test]
fn a_preconditioner_may_solve_in_the_same_space() -> Result<(), Error> {
    struct Inner(PackedSpmvPlan<f64>, [Box<Buffer<f64>>; 3]);

    impl Preconditioner<VectorPlan<f64>> for Inner {
        fn precondition(
            &mut self,
            space: &mut VectorPlan<f64>,
            r: &Buffer<f64>,
            z: &mut Buffer<f64>,
        ) -> Result<(), Error> {
            space.copy(r, z)?;
            cg(space, &mut self.0, Identity, r, z, &mut self.1, Stopping::new().rtol(1e-12))
                .map(drop)
        }
    }

    let (device, a) = (device(CUDA), chain(8));
    let plan = || device.packed_spmv_plan(&a, Operation::None);
    let work = || [(); 3].map(|()| device.zero_vector(8).unwrap());
    let (b, mut x) = (device.upload(&[1.0; 8])?, device.zero_vector(8)?);
    let (space, inner) = (&mut device.vector_plan()?, Inner(plan()?, work()));
    let outcome = cg(space, plan()?, inner, &b, &mut x, &mut work(), Stopping::new())?;
    assert!(outcome.converged() && outcome.iterations == 1, "{outcome}");
    Ok(())
}
