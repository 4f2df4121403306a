//! The library's solvers, where each rank has some rows of the matrix and of every vector. Only the
//! dot products and the product with the matrix communicate.
//!
//! The preconditioner is block Jacobi: each rank factors its own block on the diagonal.

use mpi::Count;
use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};
use sparsely_std::descriptor::Operation;
use sparsely_std::executor::TriangularFactors;
use sparsely_std::solvers::{LinearOperator, Stopping, VectorSpace, cg, gmres, gmres_workspace};
use sparsely_std::{CsrVec, Error, PackedSpmvPlan, Settings, SparseMatrix, VectorPlan};

use crate::load::{share, starts};

pub enum Method {
    /// For a symmetric positive definite matrix, with IC0 on each block.
    Cg,
    /// For any other, with ILU0.
    Gmres,
}

/// The whole solution for a right-hand side of ones, and the number of iterations.
pub fn for_ones(
    method: Method,
    rows: &CsrVec<f64>,
    world: &SimpleCommunicator,
) -> Result<(Vec<f64>, usize), Box<dyn std::error::Error>> {
    let ((own, size), ranks, settings) = (rows.shape(), world.size() as usize, Settings::new());
    let counts: Vec<_> = (0..ranks).map(|rank| share(size, rank, ranks).len() as Count).collect();
    let mut a = DistributedMatrix {
        own_rows: PackedSpmvPlan::new(rows, Operation::None, &settings)?,
        whole: vec![0.0; size],
        starts: starts(&counts),
        counts,
        world,
    };
    let mut space = DistributedVectors { local: VectorPlan::new(&settings)?, world };

    let cols = share(size, world.rank() as usize, ranks);
    let inside = rows.entries().filter(|at| cols.contains(&at.col));
    let block: SparseMatrix = SparseMatrix::from_triplets(
        (own, own),
        inside.map(|at| (at.row, at.col - cols.start, at.value)),
    )?;

    let (b, mut x, stopping) = (vec![1.0; own], vec![0.0; own], Stopping::new().rtol(1e-12));
    let outcome = match method {
        Method::Cg => {
            let ic0 = TriangularFactors::ic0(&block, &settings)?;
            let work = &mut [(); 3].map(|()| x.clone());
            cg(&mut space, &mut a, ic0, &b, &mut x, work, stopping)?
        }
        Method::Gmres => {
            let ilu0 = TriangularFactors::ilu0(&block, &settings)?;
            let (vectors, scalars) = gmres_workspace(30);
            let (vectors, scalars) = (&mut vec![x.clone(); vectors], &mut vec![0.0; scalars]);
            gmres(&mut space, &mut a, ilu0, &b, &mut x, vectors, scalars, stopping)?
        }
    };
    a.gather(&x);
    Ok((a.whole, outcome.into_result()?.iterations))
}

struct DistributedVectors<'a> {
    local: VectorPlan<f64>,
    world: &'a SimpleCommunicator,
}

impl VectorSpace for DistributedVectors<'_> {
    type Scalar = f64;
    type Vector = [f64];
    type Error = Error;

    fn axpby(&mut self, alpha: f64, x: &[f64], beta: f64, y: &mut [f64]) -> Result<(), Error> {
        self.local.axpby(alpha, x, beta, y)
    }

    fn dots(&mut self, pairs: &[[&[f64]; 2]], sums: &mut [f64]) -> Result<(), Error> {
        let mut own = vec![0.0; sums.len()];
        self.local.dots(pairs, &mut own)?;
        self.world.all_reduce_into(&own[..], sums, SystemOperation::sum());
        Ok(())
    }

    fn sum_of_squares(&mut self, scale: f64, x: &[f64]) -> Result<f64, Error> {
        let (own, mut sum) = (self.local.sum_of_squares(scale, x)?, 0.0);
        self.world.all_reduce_into(&own, &mut sum, SystemOperation::sum());
        Ok(sum)
    }
}

struct DistributedMatrix<'a> {
    own_rows: PackedSpmvPlan<f64>,
    /// The vector that was gathered last.
    whole: Vec<f64>,
    /// How many rows each rank has, and where they start.
    counts: Vec<Count>,
    starts: Vec<Count>,
    world: &'a SimpleCommunicator,
}

impl DistributedMatrix<'_> {
    fn gather(&mut self, own: &[f64]) {
        let mut parts = PartitionMut::new(&mut self.whole[..], &self.counts[..], &self.starts[..]);
        self.world.all_gather_varcount_into(own, &mut parts);
    }
}

impl LinearOperator for DistributedMatrix<'_> {
    type Vector = [f64];
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        (self.whole.len(), self.whole.len())
    }

    fn apply(&mut self, x: &[f64], y: &mut [f64]) -> Result<(), Error> {
        self.gather(x);
        self.own_rows.apply(&self.whole, y)
    }
}
