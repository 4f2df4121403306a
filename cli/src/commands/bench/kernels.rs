//! The jobs that time an operation on a matrix in memory.
//!
//! By default they time the fastest plan, which may copy the matrix. With `--format` or `--alg`
//! they time one that works on the arrays of that format. With `--no-plan`, `spmv` times the one call
//! that the command makes.

use std::time::Duration;

use clap::Args;
use sparsely_gpu::Device;
use sparsely_std::descriptor::{FillMode, Operation, Order};
use sparsely_std::{
    DenseVec, Error, PackedSolvePlan, PackedSpmvPlan, Pattern, Real, Scalar, Settings,
};
use sparsely_std::{SolvePlan, SparseFormat, SpmmPlan, SpmvPlan};

use super::Job;
use super::timing::{Measurement, checksum, once, repeat};
use crate::compute::{
    ComputeFlags, Offload, Run, StorageFlags, Stored, TriangleFlags, any_width,
    explain_solve_error, spgemm, zeros,
};
use crate::failure::Failure;

#[derive(Args)]
#[command(next_help_heading = "Computing")]
pub struct KernelFlags {
    /// The number of columns of the dense operands of spmm [default: 16]
    #[arg(short = 'n', long, value_name = "N")]
    sizen: Option<usize>,
    /// Whether their rows (0) or their columns (1) are contiguous [default: 1]
    #[arg(long, value_name = "0|1", value_parser = parse_order)]
    order: Option<Order>,
    /// Time spmv without a plan, as the spmv command computes it
    #[arg(long)]
    no_plan: bool,
    #[command(flatten)]
    storage: StorageFlags,
    #[command(flatten)]
    triangle: TriangleFlags,
}

impl KernelFlags {
    /// Fails if a flag is given that `job` does not read.
    pub fn check_effect(&self, job: Job, compute: &ComputeFlags) -> Result<(), Failure> {
        let is_kernel = !matches!(job, Job::Read | Job::Load | Job::Write);
        let unread = if job != Job::Spmm && (self.sizen.is_some() || self.order.is_some()) {
            "-n and --order are for spmm"
        } else if self.no_plan && (job != Job::Spmv || compute.backend.names_a_gpu()) {
            "--no-plan is for spmv on the cpu back end"
        } else if job != Job::Spsv && self.triangle.is_chosen() {
            "--uplo and --diag are for spsv"
        } else if !is_kernel && (self.storage.is_chosen() || compute.operation != Operation::None) {
            "--format, --alg, --blockdim and --transposeA are for the jobs that compute"
        } else if matches!(job, Job::Solve | Job::Refactor) && self.storage.is_chosen() {
            "a solver copies the matrix, so --format, --alg and --blockdim would time nothing"
        } else if !is_kernel && compute.backend.names_a_gpu() {
            "files are read and written on the CPU alone"
        } else {
            return Ok(());
        };
        Err(Failure::Usage(unread.into()))
    }
}

fn parse_order(text: &str) -> Result<Order, &'static str> {
    let by_number = text.parse().ok().and_then(|number| Order::from_number(number).ok());
    by_number.or(text.parse().ok()).ok_or("it must be 0 for rows or 1 for columns")
}

pub struct Kernels<'a, T> {
    pub a: Stored<T>,
    pub flags: &'a KernelFlags,
    pub compute: &'a ComputeFlags,
    pub settings: &'a Settings,
}

impl<T: Scalar> Kernels<'_, T> {
    pub fn spmv(self) -> Result<Measurement, Failure> {
        let Self { a, flags: KernelFlags { storage, no_plan, .. }, compute, settings } = self;
        let (options, format) = storage.spmv_options(compute.operation)?;
        let a = storage.store(a, format, settings)?;
        let (x_len, y_len) = options.vector_lengths(a.shape());
        let (x, y) =
            (operand((x_len, 1), Order::Row, settings)?, zeros((y_len, 1), Order::Row, settings)?);
        let (one, x, zero) = (T::ONE, x.values(), T::ZERO);
        if *no_plan {
            let run = |(): &mut (), y: &mut DenseVec<T>| any_width!(&a, a => settings.spmv(options, one, a, x, zero, y.values_mut()));
            measure(|| Ok(()), y, run)
        } else if let Some(device) = compute.backend.open(0, settings)? {
            measure_on(&device, y, |gpu, y| gpu.spmv(options, (one, &a, x), (zero, y.values_mut())))
        } else if storage.is_chosen() {
            let plan = || any_width!(&a, a => SpmvPlan::new(a.pattern(), options, settings));
            measure(plan, y, |plan, y| plan.run(one, a.values(), x, zero, y.values_mut()))
        } else {
            let plan = || any_width!(&a, a => PackedSpmvPlan::new(a, options, settings));
            measure(plan, y, |plan, y| plan.run(one, x, zero, y.values_mut()))
        }
    }

    pub fn spmm(self) -> Result<Measurement, Failure> {
        let Self { a, flags, compute, settings } = self;
        let (options, format) = flags.storage.spmm_options(compute.operation)?;
        let a = flags.storage.store(a, format, settings)?;
        let (rows, inner) = compute.operation.orient(a.shape());
        let (width, order) = (flags.sizen.unwrap_or(16), flags.order.unwrap_or(Order::Column));
        let b = operand((inner, width), order, settings)?;
        let c = zeros((rows, width), order, settings)?;
        if let Some(device) = compute.backend.open(0, settings)? {
            return measure_on(&device, c, |gpu, c| gpu.spmm(options, &a, &b, c));
        }
        let plan = || any_width!(&a, a => SpmmPlan::new(a.pattern(), options, settings));
        measure(plan, c, |plan, c| plan.run(T::ONE, a.values(), &b, T::ZERO, c))
    }

    pub fn spsv(self) -> Result<Measurement, Failure> {
        let Self { a, flags: KernelFlags { storage, triangle, .. }, compute, settings } = self;
        let (options, format) = triangle.options(compute, storage)?;
        // A matrix that is not triangular lends its lower triangle, as in rocsparse-bench.
        let options = any_width!(&a, a => options.for_matrix(a))
            .unwrap_or(options.fill_mode(FillMode::Lower));
        let a = storage.store(a, format, settings)?;
        let x = operand((a.shape().0, 1), Order::Row, settings)?;
        let y = zeros(x.shape(), Order::Row, settings)?;
        if let Some(device) = compute.backend.open(0, settings)? {
            measure_on(&device, y, |gpu, y| gpu.solve(options, &a, &x, y))
        } else if storage.is_chosen() {
            let plan = || any_width!(&a, a => SolvePlan::new(a.pattern(), options, settings));
            measure(plan, y, |plan, y| plan.spsv(T::ONE, a.values(), x.values(), y.values_mut()))
        } else {
            let plan = || any_width!(&a, a => PackedSolvePlan::new(a, options, settings));
            measure(plan, y, |plan, y| plan.spsv(T::ONE, x.values(), y.values_mut()))
        }
    }

    /// Each run has all the stages, and allocates its result.
    pub fn spgemm(self) -> Result<Measurement, Failure> {
        let Self { a, flags, compute, settings } = self;
        flags.storage.check_spgemm()?;
        let conversion = settings.conversion().operation(compute.operation);
        let left = a.convert(conversion, SparseFormat::Csr)?;
        if let Some(device) = compute.backend.open(0, settings)? {
            let budget = settings.get_max_memory();
            return time_offload(&device, &mut |gpu| {
                Ok(checksum(gpu.spgemm(&left, &a, budget)?.values()))
            });
        }
        let (times, c) = repeat(&mut || Ok(spgemm(&left, &a, settings)?))?;
        Ok(Measurement { times, setup: Duration::ZERO, checksum: checksum(c.values()) })
    }
}

/// Times making a plan, and then running it into `output`.
fn measure<P, T: Scalar>(
    plan: impl FnOnce() -> Result<P, Error>,
    mut output: DenseVec<T>,
    run: impl Fn(&mut P, &mut DenseVec<T>) -> Result<(), Error>,
) -> Result<Measurement, Failure> {
    let (setup, mut plan) = once(|| plan().map_err(explain_solve_error))?;
    let (times, ()) = repeat(&mut || run(&mut plan, &mut output).map_err(explain_solve_error))?;
    Ok(Measurement { times, setup, checksum: checksum(output.values()) })
}

/// As [`measure`], where `job` writes `output` by way of a GPU.
fn measure_on<T: Scalar>(
    device: &Device,
    mut output: DenseVec<T>,
    job: impl Fn(&mut Offload<'_>, &mut DenseVec<T>) -> Result<(), Failure>,
) -> Result<Measurement, Failure> {
    time_offload(device, &mut |gpu| job(gpu, &mut output).map(|()| checksum(output.values())))
}

/// A time is that of one run and of the wait for it, without the transfers. `job` gives the checksum.
fn time_offload(
    device: &Device,
    job: &mut dyn FnMut(&mut Offload<'_>) -> Result<f64, Failure>,
) -> Result<Measurement, Failure> {
    let mut times = None;
    let mut timed = |run: &mut Run<'_>| repeat(run).map(|(all, ())| times = Some(all));
    let mut offload = Offload::repeated(device, &mut timed);
    let checksum = job(&mut offload)?;
    let (setup, times) = (offload.setup, times.expect("every job runs its plan"));
    Ok(Measurement { times, setup, checksum })
}

/// A matrix whose row j is all `1 + (j mod 7) / 8`.
pub fn operand<T: Scalar>(
    shape: (usize, usize),
    order: Order,
    settings: &Settings,
) -> Result<DenseVec<T>, Error> {
    let mut dense = zeros(shape, order, settings)?;
    let (pattern, values) = dense.view_mut().into_parts();
    for at in pattern.positions() {
        values[at.value] = T::from_real(Real::from_f64(1.0 + (at.row % 7) as f64 / 8.0));
    }
    Ok(dense)
}
