//! Sparse matrices on NVIDIA and AMD GPUs: upload once, plan once, run many times.
//!
//! The drivers and their compilers are loaded at run time, so this builds without a toolkit, and on
//! a machine without a GPU [`Device::open`] says what is missing. Patterns, descriptors and files
//! are in [`host`]. A [`Device`] is an [`Executor`](host::Executor), and the [solvers](host::solvers)
//! run on its [`VectorPlan`] and [`PackedSpmvPlan`].
//!
//! ```no_run
//! use sparsely_gpu::host::descriptor::{IndexBase, Operation};
//! use sparsely_gpu::host::CsrPattern;
//! use sparsely_gpu::{Buffer, Config, Device, SpmvPlan};
//!
//! let device = Device::open_first(&Config::from_env())?;
//! let pattern = CsrPattern::new((2, 3), IndexBase::Zero, [0u32, 2, 3], [0u32, 2, 1])?;
//! let mut plan = SpmvPlan::new(&pattern, Operation::None, &device)?;
//!
//! let values = Buffer::from_slice(&[1.0, 2.0, 3.0], &device)?;
//! let x = Buffer::from_slice(&[1.0, 10.0, 100.0], &device)?;
//! let mut y = Buffer::zeros(2, &device)?;
//! plan.run(1.0, &values, &x, 0.0, &mut y)?;
//! assert_eq!(y.to_vec()?, [201.0, 30.0]);
//! # Ok::<(), sparsely_gpu::Error>(())
//! ```

mod analysis;
mod compile;
mod error;
mod ops;
mod runtime;
mod solvers;
mod sys;

pub use sparsely_std as host;

pub use compile::{Architecture, Compiler, Config, Kernel};
pub use error::Error;
pub use ops::*;
pub use runtime::{Buffer, Device, DeviceInfo, Event, Stream};
pub use solvers::{DiagonalPlan, VectorPlan};
pub use sys::Backend;

/// What the tests and the fuzzer reach. None of it is a stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::analysis::{Levels, Rows, Tiles, rows_of};
    pub use crate::compile::cache::{Entry, Key};
    pub use crate::compile::{THREADS, TILE, Widths};
}

#[test]
fn everything_can_cross_threads() {
    fn check<T: Send + Sync>() {}
    check::<(Config, Compiler, Device, Stream, Event, Error, BatchBuffer<f64>, DenseBuffer<f64>)>();
    check::<(PackedSpmvPlan<f64>, SpmmPlan<f64>, SolvePlan<f64>, SpgemmPlan<f64>)>();
    check::<(SddmmPlan<f64>, GtsvPlan<f64>, GpsvPlan<f64>, ToDensePlan<f64>, VectorPlan<f64>)>();
    check::<(PackedSolvePlan<f64>, DiagonalPlan<f64>)>();
}
