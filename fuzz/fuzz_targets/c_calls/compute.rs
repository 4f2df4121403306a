//! The calls that take a `sparsely_matrix` or an operator.

use std::ffi::c_void;
use std::mem::zeroed;
use std::ptr::null_mut;

use sparsely_capi::compute::matrix::{Csc, Matrix};
use sparsely_capi::compute::{new_matrix, operator, plan, settings, solver, solver_options};
use sparsely_capi::hosted::dense::Dense;
use sparsely_capi_common::error::{Report, Status};
use sparsely_capi_common::iteration::Iteration;
use sparsely_capi_common::matrix::{Coo, Csr};

use crate::{Caller, Heap, INDICES, LONGEST_VECTOR, VALUES};

unsafe extern "C" {
    fn free(start: *mut c_void);
}

/// The objects that a program holds between calls.
pub struct Objects {
    settings: *mut settings::Settings,
    plan: *mut plan::Plan,
    solver: *mut solver::Solver,
}

impl Objects {
    pub fn new() -> Self {
        let mut settings = null_mut();
        unsafe { settings::sparsely_settings_create(1, 1 << 20, Some(&mut settings), null_mut()) };
        Self { settings, plan: null_mut(), solver: null_mut() }
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        unsafe {
            settings::sparsely_settings_free(self.settings);
            plan::sparsely_plan_free(self.plan);
            solver::sparsely_solver_free(self.solver);
        }
    }
}

/// Copies as much of `x` as `y` takes. The context is their lengths in bytes.
unsafe extern "C" fn forward(lens: *mut c_void, x: *const c_void, y: *mut c_void) -> i32 {
    let [from, to] = unsafe { *lens.cast::<[usize; 2]>() };
    unsafe { y.write_bytes(0, to) };
    unsafe { y.copy_from(x, from.min(to)) };
    0
}

unsafe extern "C" fn backward(lens: *mut c_void, x: *const c_void, y: *mut c_void) -> i32 {
    let [to, from] = unsafe { *lens.cast::<[usize; 2]>() };
    unsafe { forward([from, to].as_mut_ptr().cast(), x, y) }
}

impl Caller<'_> {
    /// A dense operand that usually fits a matrix with this many rows or columns.
    fn operand(&mut self, len: usize, cols: usize, heap: &mut Heap) -> Dense {
        let usual = (self.csr.value_type, self.value_size);
        let (value_type, size) = self.script.one_of(&[usual, usual, usual, VALUES[1]]);
        let rows = self.script.one_of(&[len, len, len, len + 1]);
        let (order, values) = (self.script.below(2) as i32, heap.array(rows * cols, size));
        Dense { value_type, order, rows, cols, values, ..unsafe { zeroed() } }
    }

    /// The arrays of the CSR matrix, as those of its transpose.
    fn csc(&self) -> Csc {
        let Csr { value_type, offset_type, index_type, base, nnz, offsets, values, .. } = self.csr;
        let Csr { matrix_type, fill_mode, diag_type, reserved, .. } = self.csr;
        let (rows, cols, row_indices) = (self.csr.cols, self.csr.rows, self.csr.col_indices);
        let types =
            Csc { value_type, offset_type, index_type, base, reserved, ..unsafe { zeroed() } };
        let described = Csc { matrix_type, fill_mode, diag_type, ..types };
        Csc { rows, cols, nnz, offsets, row_indices, values, ..described }
    }

    pub unsafe fn compute_hosted(&mut self, error: &mut Report) -> Status {
        let (csr, csc, coo, dense) = (self.csr, self.csc(), self.coo, self.dense);
        if [csr.rows, csr.cols, coo.rows, coo.cols].iter().any(|&len| len > LONGEST_VECTOR) {
            return Status::Ok;
        }
        let none = Matrix::default();
        let formats = [
            (Matrix { csr: Some(&csr), ..none }, [csr.rows, csr.cols]),
            (Matrix { csc: Some(&csc), ..none }, [csc.rows, csc.cols]),
            (Matrix { coo: Some(&coo), ..none }, [coo.rows, coo.cols]),
            (Matrix { dense: Some(&dense), ..none }, [1, 1]),
            (Matrix { csr: Some(&csr), coo: Some(&coo), ..none }, [1, 1]),
        ];
        let (call, (a, [rows, cols])) = (self.script.below(14), self.script.one_of(&formats));
        let (a, op) = (Some(&a), self.script.one_of(&[111, 112, 113, 0]));
        let (heap, count) = (&mut Heap::default(), self.script.one_of(&[1, 1, 2, 0]));
        let like_b = Some(&self.operand(rows, count, heap));
        let like_x = Some(&self.operand(cols, count, heap));
        let scalar = heap.array(2, 8);

        let Self { script, objects, .. } = self;
        let (flags, given) = (script.below(3) as u32, unsafe { objects.settings.as_ref() });
        let (method, preconditioner) = (script.below(11) as i32, script.below(7) as i32);
        let restart = script.below(4);
        let mut options = solver_options::Options {
            method,
            preconditioner,
            op,
            flags,
            restart,
            ..Default::default()
        };
        let iteration = Some(&mut Iteration { max_iterations: 20, ..unsafe { zeroed() } });
        unsafe {
            let (plan, solver) = (&mut objects.plan, &mut objects.solver);
            match call {
                0..=2 => {
                    plan::sparsely_plan_free(*plan);
                    let make = [
                        plan::sparsely_plan_spmv,
                        plan::sparsely_plan_spmm,
                        plan::sparsely_plan_triangular,
                    ];
                    make[call](op, a, flags, given, Some(plan), error)
                }
                3 => plan::sparsely_plan_set_values(plan.as_mut(), a, error),
                4 => plan::sparsely_plan_multiply(
                    plan.as_mut(),
                    scalar,
                    like_x,
                    scalar,
                    like_b,
                    error,
                ),
                5 => plan::sparsely_plan_solve(plan.as_mut(), scalar, like_b, like_x, error),
                6 => solver::sparsely_solve(
                    a,
                    like_b,
                    like_x,
                    Some(&options),
                    given,
                    iteration,
                    error,
                ),
                7 => {
                    solver::sparsely_solver_free(*solver);
                    solver::sparsely_solver_analyse(a, Some(&options), given, Some(solver), error)
                }
                8 => solver::sparsely_solver_factor(solver.as_mut(), a, error),
                9 => {
                    solver::sparsely_solver_solve(solver.as_mut(), like_b, like_x, iteration, error)
                }
                10 => solver::sparsely_solver_choice(solver.as_ref(), Some(&mut options), error),
                11 => {
                    let mut lens = [cols, rows].map(|len| len * self.value_size);
                    let a = Some(&operator::Operator {
                        value_type: csr.value_type,
                        rows,
                        cols,
                        apply: Some(forward),
                        apply_adjoint: script.one_of(&[Some(backward as operator::Apply), None]),
                        precondition: script.one_of(&[None, Some(backward as operator::Apply)]),
                        context: lens.as_mut_ptr().cast(),
                        ..Default::default()
                    });
                    let options = Some(&options);
                    operator::sparsely_solve_operator(
                        a, like_b, like_x, options, given, iteration, error,
                    )
                }
                _ => {
                    let b = (call == 13).then(|| script.one_of(&formats).0);
                    self.new_matrix(op, a, b.as_ref(), error)
                }
            }
        }
    }

    /// Converts `a`, or multiplies it by `b`. The result must be a matrix that converts again.
    unsafe fn new_matrix(
        &mut self,
        op: i32,
        a: Option<&Matrix<'_>>,
        b: Option<&Matrix<'_>>,
        error: &mut Report,
    ) -> Status {
        let (offset_type, index_type) =
            (self.script.one_of(&INDICES).0, self.script.one_of(&INDICES).0);
        let (value_type, base) = (self.csr.value_type, self.script.below(3) as i32);
        unsafe {
            let (given, none) = (self.objects.settings.as_ref(), Matrix::default());
            let mut csr = Csr { value_type, offset_type, index_type, base, ..zeroed() };
            let mut csc = Csc { value_type, offset_type, index_type, base, ..zeroed() };
            let mut coo = Coo { value_type, index_type, base, ..zeroed() };
            let mut dense = Dense { value_type, order: base, ..zeroed() };
            let (status, result) = match (b, self.script.below(4)) {
                (Some(_), _) => (
                    new_matrix::sparsely_spgemm(a, b, given, &mut csr, error),
                    Matrix { csr: Some(&csr), ..none },
                ),
                (_, 0) => (
                    new_matrix::sparsely_to_csr(op, a, given, &mut csr, error),
                    Matrix { csr: Some(&csr), ..none },
                ),
                (_, 1) => (
                    new_matrix::sparsely_to_csc(op, a, given, &mut csc, error),
                    Matrix { csc: Some(&csc), ..none },
                ),
                (_, 2) => (
                    new_matrix::sparsely_to_coo(op, a, given, &mut coo, error),
                    Matrix { coo: Some(&coo), ..none },
                ),
                _ => (
                    new_matrix::sparsely_to_dense(op, a, given, &mut dense, error),
                    Matrix { dense: Some(&dense), ..none },
                ),
            };
            let mut again = Dense { value_type, ..zeroed() };
            if status == Status::Ok {
                let status = new_matrix::sparsely_to_dense(
                    111,
                    Some(&result),
                    given,
                    &mut again,
                    null_mut(),
                );
                assert!(!matches!(status, Status::BadMatrix | Status::InvalidArgument));
            }
            let arrays = [
                [csr.offsets, csr.col_indices, csr.values],
                [csc.offsets, csc.row_indices, csc.values],
                [coo.row_indices, coo.col_indices, coo.values],
                [dense.values, again.values, null_mut()],
            ];
            arrays.into_iter().flatten().for_each(|array| free(array));
            status
        }
    }
}
