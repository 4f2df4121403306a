//! The checks on the plans of any [`Executor`].
//!
//! Each takes a list of executors. The first is compared with the model, and the others must give
//! its result to the bit.

use std::cell::OnceCell;
use std::fmt::Debug;

use sparsely_std::descriptor::{DiagType, FillMode, Operation};
use sparsely_std::executor::*;
use sparsely_std::solvers::{self, Identity, LinearOperator, Outcome, Stopping};
use sparsely_std::{Batch, Dense, Error, Index, Matrix, Pattern, Scalar, SolveOptions};
use sparsely_std::{Spgemm, SpgemmValues};

use crate::banded::Solver;
use crate::model::NAN;
use crate::spgemm::Product;
use crate::spmm::DenseBatch;
use crate::{narrow, same_bits};

/// An executor whose errors can be compared with those of `sparsely-core`.
pub trait Tested: Executor<Error: TryInto<Error, Error: Debug>> + Debug {}

impl<E: Executor<Error: TryInto<Error, Error: Debug>> + Debug> Tested for E {}

/// The suite expects only faults of the operands. Any other error fails the test.
pub fn operand_fault<E: TryInto<Error, Error: Debug>>(error: E) -> Error {
    error.try_into().unwrap()
}

/// Runs `work` on a copy of `output` for each executor, and keeps the result that all must give.
pub fn on_each<E: Debug, T: Scalar>(
    executors: &[E],
    output: &mut [T],
    work: impl Fn(&E, &mut [T]) -> Result<(), Error>,
) -> Result<(), Error> {
    let old = output.to_vec();
    let outcome = work(&executors[0], output);
    for other in &executors[1..] {
        let mut again = old.clone();
        assert_eq!(work(other, &mut again), outcome, "{other:?}");
        assert!(same_bits(&again, output), "other bits on {other:?}");
    }
    outcome
}

/// [`on_each`] for work on an uploaded `output`, which is downloaded even after an error.
fn writing<E: Tested, T: Scalar>(
    executors: &[E],
    output: &mut [T],
    work: impl Fn(&E, &mut E::Vector<T>) -> Result<(), E::Error>,
) -> Result<(), Error> {
    on_each(executors, output, |on, output| {
        let mut vector = on.upload(output).unwrap();
        let outcome = work(on, &mut vector);
        output.copy_from_slice(&on.download(&vector).unwrap());
        outcome.map_err(operand_fault)
    })
}

/// The SpMV plan.
pub fn spmv<T: Scalar, I: Index, O: Index>(executors: &[impl Tested], one_in: usize) {
    crate::spmv::check::<T, I, O>(one_in, &|options, alpha, a, x, beta, y| {
        writing(executors, y, |on, y| {
            let (values, x) = (on.upload(a.values())?, on.upload(x)?);
            on.spmv_plan(a.pattern(), options)?.run(alpha, &values, &x, beta, y)
        })
    });
}

/// The packed SpMV plan.
pub fn packed_spmv<T: Scalar, I: Index, O: Index>(executors: &[impl Tested], one_in: usize) {
    crate::spmv::check::<T, I, O>(one_in, &|options, alpha, a, x, beta, y| {
        writing(executors, y, |on, y| {
            let x = on.upload(x)?;
            if alpha == T::ONE {
                return on.packed_spmv_plan(&a, options)?.run(alpha, &x, beta, y);
            }
            // The other cases start from other values.
            let ones = vec![T::ONE; a.values().len()];
            let mut plan = on.packed_spmv_plan(&Matrix::new(*a.pattern(), &ones[..])?, options)?;
            plan.set_values(&*on.upload(a.values())?)?;
            plan.run(alpha, &x, beta, y)
        })
    });
}

/// The SpMM plan, on single matrices and on batches.
pub fn spmm<T: Scalar, I: Index, O: Index>(executors: &[impl Tested], one_in: usize) {
    fn run<E: Tested, T: Scalar>(
        on: &E,
        plan: &mut E::SpmmPlan<T>,
        (alpha, values, stride): (T, &[T], usize),
        b: &DenseBatch<&[T]>,
        (beta, c): (T, &mut DenseBatch<&mut [T]>),
    ) -> Result<(), E::Error> {
        let values = on.upload(values)?;
        if (stride, b.count(), c.count()) == (0, 1, 1) {
            let b = on.upload_dense(&Dense::new(*b.pattern(), b.values())?)?;
            let mut result = on.upload_dense(&Dense::new(*c.pattern(), c.values())?)?;
            let outcome = plan.run(alpha, &values, &b, beta, &mut result);
            c.values_mut().copy_from_slice(on.download_dense(&result)?.values());
            return outcome;
        }
        let (b, mut result) = (on.upload_batch(b)?, on.upload_batch(c)?);
        let outcome = plan.run_batched(alpha, (&values, stride), &b, beta, &mut result);
        c.values_mut().copy_from_slice(on.download_batch(&result)?.values());
        outcome
    }

    crate::spmm::check::<T, I, O>(one_in, &|options, alpha, a, b, beta, c| {
        let (layout, count, stride) = (*c.pattern(), c.count(), c.stride());
        let scaled_a = match a.count() {
            1 => (alpha, &a.values()[..a.pattern().slots()], 0),
            _ => (alpha, a.values(), a.stride()),
        };
        on_each(executors, c.values_mut(), |on, c| {
            let plan = &mut on.spmm_plan(a.pattern(), options).map_err(operand_fault)?;
            let c = &mut Batch::new(layout, c, count, stride)?;
            run(on, plan, scaled_a, b, (beta, c)).map_err(operand_fault)
        })
    });
}

/// The triangular solve. For a matrix, the plan comes from another, whose analysis it can share in
/// some cases only.
pub fn solve<T: Scalar, I: Index, O: Index>(executors: &[impl Tested], one_in: usize) {
    let earlier = SolveOptions::from(FillMode::Lower).operation(Operation::Transpose);
    crate::solve::check::<T, I, O>(
        one_in,
        &|options, alpha, a, x, y| {
            writing(executors, y, |on, y| {
                let (values, x) = (on.upload(a.values())?, on.upload(x)?);
                let mut plan = on.solve_plan(a.pattern(), options)?;
                plan.spsv(alpha, &values, &x, y).and_then(|()| plan.check())
            })
        },
        &|options, alpha, a, operation_b, b, c| {
            let (layout, c) = c.into_parts();
            on_each(executors, c, |on, c| {
                let (values, b) = (on.upload(a.values()).unwrap(), on.upload_dense(&b).unwrap());
                let mut result = on.upload_dense(&Dense::new(layout, &*c)?).unwrap();
                let outcome = on.solve_plan(a.pattern(), earlier).and_then(|earlier| {
                    let mut plan = earlier.with_options(a.pattern(), options)?;
                    plan.spsm(alpha, &values, operation_b, &b, &mut result)?;
                    plan.check()
                });
                c.copy_from_slice(on.download_dense(&result).unwrap().values());
                outcome.map_err(operand_fault)
            })
        },
    );
}

/// The packed triangular solve. For a vector, the plan has then refused other values.
pub fn packed_solve<T: Scalar, I: Index, O: Index>(executors: &[impl Tested], one_in: usize) {
    crate::solve::check::<T, I, O>(
        one_in,
        &|options, alpha, a, x, y| {
            writing(executors, y, |on, y| {
                let mut plan = on.packed_solve_plan(&a, options)?;
                let zeros = on.zero_vector(a.values().len())?;
                if plan.set_values(&zeros).is_ok() {
                    assert!(options.get_diag_type() == DiagType::Unit || a.shape().0 == 0);
                    plan.set_values(&*on.upload(a.values())?)?;
                }
                plan.spsv(alpha, &*on.upload(x)?, y)
            })
        },
        &|options, alpha, a, operation_b, b, c| {
            let (layout, c) = c.into_parts();
            on_each(executors, c, |on, c| {
                let b = on.upload_dense(&b).unwrap();
                let mut result = on.upload_dense(&Dense::new(layout, &*c)?).unwrap();
                let plan = on.packed_solve_plan(&a, options);
                let outcome =
                    plan.and_then(|mut plan| plan.spsm(alpha, operation_b, &b, &mut result));
                c.copy_from_slice(on.download_dense(&result).unwrap().values());
                outcome.map_err(operand_fault)
            })
        },
    );
}

/// The SpGEMM plan.
pub fn spgemm<T: Scalar, I: Index, O: Index>(executors: &[impl Tested], one_in: usize) {
    fn run<E: Tested, T: Scalar, I: Index, O: Index>(
        on: &E,
        product: Spgemm<'_, I, O>,
        runs: &[SpgemmValues<'_, T>],
    ) -> Result<Product<T, I, O>, E::Error> {
        let mut plan = on.spgemm_plan(product)?;
        let mut values = Vec::new();
        for run in runs {
            let ((alpha, a, b), (beta, d)) = (run.product(), run.addend());
            let (a, b, d) = (on.upload(a)?, on.upload(b)?, on.upload(d)?);
            let mut c = on.upload(&vec![T::ONE; plan.slots()])?;
            plan.run(alpha, [&a, &b], Some((beta, &d)), &mut c)?;
            values.push(on.download(&c)?);
        }
        let (offsets, cols) = plan.to_pattern()?.into_arrays();
        Ok(Product { offsets, cols, values })
    }

    crate::spgemm::check::<T, I, O>(one_in, &|product, runs| {
        same_on_each(executors, |on| run(on, product, runs).map_err(operand_fault))
    });
}

/// What `work` gives, which must be equal for every executor.
pub fn same_on_each<E: Debug, R: PartialEq>(executors: &[E], work: impl Fn(&E) -> R) -> R {
    let first = work(&executors[0]);
    executors[1..].iter().for_each(|other| assert!(work(other) == first, "{other:?} differs"));
    first
}

/// The SDDMM plan.
pub fn sddmm<T: Scalar, I: Index, O: Index>(executors: &[impl Tested], one_in: usize) {
    crate::sddmm::check::<T, I, O>(one_in, &|options, alpha, a, b, beta, c| {
        let (pattern, c) = c.into_parts();
        writing(executors, c, |on, c| {
            let (a, b) = (on.upload_dense(&a)?, on.upload_dense(&b)?);
            on.sddmm_plan(&pattern, options)?.run(alpha, &a, &b, beta, c)
        })
    });
}

/// The tridiagonal and the pentadiagonal plan.
pub fn banded<T: Scalar>(executors: &[impl Tested], one_in: usize) {
    crate::banded::check::<T>(one_in, &|solver, layout, diagonals, x| {
        writing(executors, x, |on, x| {
            let diagonals: Vec<_> = diagonals.iter().map(|d| on.upload(d).unwrap()).collect();
            let diagonal = |number: usize| &*diagonals[number];
            match solver {
                Solver::Tri(algorithm) => {
                    let mut plan = on.gtsv_plan(algorithm, layout)?;
                    plan.run(std::array::from_fn(diagonal), x).and_then(|()| plan.check())
                }
                Solver::Penta(algorithm) => {
                    let mut plan = on.gpsv_plan(algorithm, layout)?;
                    plan.run(std::array::from_fn(diagonal), x).and_then(|()| plan.check())
                }
            }
        })
    });
}

/// Conjugate gradients, with each SpMV plan as the operator.
pub fn cg<T: Scalar>(executors: &[impl Tested]) {
    fn run<E: Tested, T: Scalar>(
        on: &E,
        a: impl LinearOperator<Vector = E::Vector<T>, Error = E::Error>,
        b: &[T],
        guess: &mut [T],
    ) -> Result<Outcome<T::Real>, E::Error> {
        let (mut space, b, mut x) = (on.vector_plan()?, on.upload(b)?, on.upload(guess)?);
        let work = &mut [(); 3].map(|()| on.upload(&narrow(&vec![NAN; guess.len()])).unwrap());
        let outcome = solvers::cg(&mut space, a, Identity, &b, &mut x, work, Stopping::new())?;
        guess.copy_from_slice(&on.download(&x)?);
        Ok(outcome)
    }

    for packed in [false, true] {
        crate::cg::check::<T>(&|a, b, x| {
            let outcome = OnceCell::new();
            let solved = on_each(executors, x, |on, x| {
                let found = if packed {
                    run(on, on.packed_spmv_plan(&a, Operation::None).unwrap(), b, x)
                } else {
                    let mut plan = on.spmv_plan(a.pattern(), Operation::None).unwrap();
                    run(on, plan.with_values(&on.upload(a.values()).unwrap()), b, x)
                }
                .map_err(operand_fault)?;
                assert_eq!(outcome.get_or_init(|| found).iterations, found.iterations);
                Ok(())
            });
            solved.map(|()| outcome.into_inner().unwrap()).unwrap()
        });
    }
}
