//! The calls that solve with the caller's CSR matrix, in arrays that may be one element short.

use std::mem::zeroed;
use std::ptr::null_mut;

use sparsely_capi_common::error::{Report, Status};
use sparsely_capi_common::iteration::Iteration;
use sparsely_capi_common::{krylov, ldlt, preconditioner};

use crate::{Caller, Heap, INDICES, LONGEST_VECTOR};

/// Leaves a sequence of calls at the first that fails.
macro_rules! ok {
    ($call:expr) => {
        match $call {
            Status::Ok => {}
            status => return status,
        }
    };
}

impl Caller<'_> {
    fn about(&mut self, len: usize) -> usize {
        len.saturating_sub(usize::from(self.script.below(8) == 7))
    }

    fn iteration(&mut self, heap: &mut Heap, restart: usize, needed: usize) -> Iteration {
        let (rtol, work_length) =
            (self.script.one_of(&[0.0, 0.5, 1e-30, -1.0]), self.about(needed));
        let (work, max_iterations) =
            (heap.array(work_length, self.value_size), 1 + self.script.below(8));
        Iteration { rtol, max_iterations, restart, work, work_length, ..unsafe { zeroed() } }
    }

    pub(crate) unsafe fn krylov(&mut self, error: &mut Report) -> Status {
        let (a, heap, size) = (self.csr, &mut Heap::default(), self.value_size);
        if a.cols > LONGEST_VECTOR {
            return Status::Ok;
        }
        let (method, restart) = (1 + self.script.below(5), self.script.below(70));
        let needed = krylov::sparsely_krylov_workspace(method as i32, a.rows, a.cols, restart);
        let mut iteration = self.iteration(heap, restart, needed);
        let (b, x, kind) =
            (heap.array(a.rows, size), heap.array(a.cols, size), self.script.below(5));
        let len = self.about(if kind < 3 { a.rows } else { a.nnz });
        let (a, storage) = (Some(&a), heap.array(len, size));
        let status = unsafe {
            let mut m = zeroed();
            ok!(match kind {
                0 => Status::Ok,
                1 | 2 =>
                    preconditioner::sparsely_jacobi(a, kind as i32 - 1, storage, len, &mut m, error),
                3 => preconditioner::sparsely_ic0(a, storage, len, &mut m, error),
                _ => preconditioner::sparsely_ilu0(a, storage, len, &mut m, error),
            });
            let (m, iteration) = ((kind > 0).then_some(&mut m), Some(&mut iteration));
            match method as i32 {
                krylov::CG => krylov::sparsely_cg(a, m, b, x, iteration, error),
                krylov::MINRES => krylov::sparsely_minres(a, m, b, x, iteration, error),
                krylov::BICGSTAB => krylov::sparsely_bicgstab(a, m, b, x, iteration, error),
                krylov::GMRES => krylov::sparsely_gmres(a, m, b, x, iteration, error),
                _ => krylov::sparsely_lsqr(a, b, x, iteration, error),
            }
        };
        assert_eq!(status == Status::Ok, matches!(iteration.reason, 1 | 2));
        status
    }

    pub(crate) unsafe fn ldlt(&mut self, error: &mut Report) -> Status {
        let (a, heap, size) = (self.csr, &mut Heap::default(), self.value_size);
        let index_size =
            INDICES.iter().find(|index| index.0 == a.index_type).map_or(2, |index| index.1);
        let (order, first) = (heap.array(a.rows, index_size), self.script.below(64));
        let mut scratch = vec![0; self.about(ldlt::sparsely_ldlt_analyse_workspace(a.rows, a.nnz))];
        let mut analyse = |factors: &mut _, error: &mut Report| unsafe {
            ldlt::sparsely_ldlt_analyse(
                Some(&a),
                order,
                Some(factors),
                scratch.as_mut_ptr(),
                scratch.len(),
                error,
            )
        };
        unsafe {
            for step in 0..a.rows {
                let row = (((first + step) % a.rows) as u64).to_le_bytes();
                order.byte_add(step * index_size).copy_from(row.as_ptr().cast(), index_size);
            }
            let (mut factors, mut query): (ldlt::Ldlt, Report) = zeroed();
            analyse(&mut factors, &mut query);
            factors.analysis_capacity = self.about(query.needed as usize);
            factors.analysis = heap.array(factors.analysis_capacity, index_size);
            ok!(analyse(&mut factors, error));
            // A damaged analysis gives a wrong result, but must touch no other memory.
            for _ in 0..self.script.below(4) {
                let at = self.script.below(256) % (factors.analysis_capacity * index_size);
                *factors.analysis.cast::<u8>().add(at) = self.script.below(256) as u8;
            }

            factors.factor_capacity = self.about(ldlt::sparsely_ldlt_factor_length(Some(&factors)));
            factors.factor = heap.array(factors.factor_capacity, size);
            let signs = Vec::from_iter((0..a.rows).map(|_| self.script.below(33) as u8 / 16));
            let signs = ldlt::Regularisation { is_negative: signs.as_ptr(), ..zeroed() };
            let (signs, len) = ((self.script.below(2) == 1).then_some(&signs), self.about(a.rows));
            let work = heap.array(len, size);
            ok!(ldlt::sparsely_ldlt_factor(Some(&mut factors), a.values, signs, work, len, error));

            let (b, x) = (heap.array(a.rows, size), heap.array(a.rows, size));
            ok!(ldlt::sparsely_ldlt_solve(
                Some(&factors),
                self.script.one_of(&[x, x, null_mut()]),
                error
            ));
            let iteration = &mut self.iteration(heap, 0, 2 * a.rows);
            ldlt::sparsely_ldlt_refine(Some(&factors), a.values, b, x, Some(iteration), error)
        }
    }
}
