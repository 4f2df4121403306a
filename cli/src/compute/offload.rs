//! The commands' operations on a GPU, from operands on the host to a result on the host.

use std::time::{Duration, Instant};

use sparsely_gpu::{
    Buffer, DenseBuffer, Device, Error, SolvePlan, SpgemmValues, SpmmPlan, SpmvPlan,
};
use sparsely_std::descriptor::{IndexBase, Operation};
use sparsely_std::{DenseVec, Scalar, SolveOptions, SpmmOptions, SpmvOptions};

use super::spgemm::sparse_product;
use super::stored::{Stored, any_width};
use super::triangle::explain_solve_error;
use crate::failure::Failure;

/// One run of a plan, until the device has finished it.
pub type Run<'a> = dyn FnMut() -> Result<(), Failure> + 'a;

/// Makes a run at least once.
type Repeat<'a> = dyn FnMut(&mut Run<'_>) -> Result<(), Failure> + 'a;

/// A device, and how often a plan runs on it between the upload and the download.
pub struct Offload<'a> {
    device: &'a Device,
    repeat: Option<&'a mut Repeat<'a>>,
    /// How long the plan took to make, with the loading of its kernels.
    pub setup: Duration,
}

impl<'a> Offload<'a> {
    pub fn once(device: &'a Device) -> Self {
        Self { device, repeat: None, setup: Duration::ZERO }
    }

    pub fn repeated(device: &'a Device, repeat: &'a mut Repeat<'a>) -> Self {
        Self { repeat: Some(repeat), ..Self::once(device) }
    }

    /// `y = alpha op(A) x + beta y`.
    pub fn spmv<T: Scalar>(
        &mut self,
        options: SpmvOptions,
        (alpha, a, x): (T, &Stored<T>, &[T]),
        (beta, y): (T, &mut [T]),
    ) -> Result<(), Failure> {
        let mut plan =
            self.plan(|device| any_width!(a, a => SpmvPlan::new(a.pattern(), options, device)))?;
        let (values, x, mut result) = (self.upload(a.values())?, self.upload(x)?, self.upload(y)?);
        self.run(&mut || Ok(plan.run(alpha, &values, &x, beta, &mut result)?))?;
        Ok(result.download(y)?)
    }

    /// `C = op(A) B`.
    pub fn spmm<T: Scalar>(
        &mut self,
        options: SpmmOptions,
        a: &Stored<T>,
        b: &DenseVec<T>,
        c: &mut DenseVec<T>,
    ) -> Result<(), Failure> {
        let mut plan =
            self.plan(|device| any_width!(a, a => SpmmPlan::new(a.pattern(), options, device)))?;
        let (values, b) = (self.upload(a.values())?, DenseBuffer::from_host(b, self.device)?);
        let mut result = DenseBuffer::zeros(*c.pattern(), self.device)?;
        self.run(&mut || Ok(plan.run(T::ONE, &values, &b, T::ZERO, &mut result)?))?;
        Ok(result.values().download(c.values_mut())?)
    }

    /// `op(A) X = B`.
    pub fn solve<T: Scalar>(
        &mut self,
        options: SolveOptions,
        a: &Stored<T>,
        b: &DenseVec<T>,
        x: &mut DenseVec<T>,
    ) -> Result<(), Failure> {
        let mut plan =
            self.plan(|device| any_width!(a, a => SolvePlan::new(a.pattern(), options, device)))?;
        let (values, b) = (self.upload(a.values())?, DenseBuffer::from_host(b, self.device)?);
        let mut result = DenseBuffer::zeros(*x.pattern(), self.device)?;
        self.run(&mut || Ok(plan.spsm(T::ONE, &values, Operation::None, &b, &mut result)?))?;
        match plan.check() {
            Err(Error::Matrix(error)) => Err(explain_solve_error(error)),
            other => Ok(other.and_then(|()| result.values().download(x.values_mut()))?),
        }
    }

    /// `A B`, within `budget` bytes. Each run has all the stages, as on the CPU.
    pub fn spgemm<T: Scalar>(
        &mut self,
        a: &Stored<T>,
        b: &Stored<T>,
        budget: u64,
    ) -> Result<Stored<T>, Failure> {
        let (device, product) = (self.device, sparse_product([a, b], None, IndexBase::Zero)?);
        let budget = budget.min(device.info().memory);
        let (a, b) = (self.upload(a.values())?, self.upload(b.values())?);
        let mut last = None;
        self.run(&mut || {
            last = None;
            let mut plan = product.gpu_plan(Some(budget), device)?;
            let mut c = Buffer::zeros(plan.slots(), device)?;
            plan.run(SpgemmValues::new(T::ONE, &a, &b), &mut c)?;
            last = Some((plan, c));
            Ok(())
        })?;
        let (plan, c) = last.expect("there is at least one run");
        product.download(&plan, c.to_vec()?)
    }

    fn upload<T: Scalar>(&self, items: &[T]) -> Result<Buffer<T>, Error> {
        Buffer::from_slice(items, self.device)
    }

    fn plan<P>(&mut self, make: impl FnOnce(&Device) -> Result<P, Error>) -> Result<P, Error> {
        let start = Instant::now();
        make(self.device).inspect(|_| self.setup = start.elapsed())
    }

    fn run(&mut self, queue: &mut Run<'_>) -> Result<(), Failure> {
        let mut finish = || queue().and_then(|()| Ok(self.device.stream().synchronize()?));
        match &mut self.repeat {
            Some(repeat) => repeat(&mut finish),
            None => finish(),
        }
    }
}
