//! `LDLᵀ`: analyse, factor and solve.

use core::ffi::c_void;

use sparsely_core::descriptor::{DiagType, FillMode, MatrixType, Operation};
use sparsely_core::solvers::{self, EliminationTree, LdltAnalysis, LdltSizes, Sign};
use sparsely_core::{Index, Real, Scalar};

use crate::error::{Fault, Report, Status, check_room, report_outcome};
use crate::iteration::{Iteration, amount, vectors};
use crate::matrix::{Csr, with_stored_triangle};
use crate::memory::{Span, check, span};
use crate::misuse::Misuse;
use crate::types::descriptor;
use crate::version::{Reserved, checked_argument, with_reserved};
use crate::{with_csr_types, with_index, with_scalar};

/// `sparsely_ldlt`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Ldlt {
    pub value_type: i32,
    pub index_type: i32,
    pub fill_mode: i32,
    pub rows: usize,
    pub nnz: usize,
    pub a_entries: usize,
    pub l_entries: usize,
    pub analysis_capacity: usize,
    pub factor_capacity: usize,
    pub analysis: *mut c_void,
    pub factor: *mut c_void,
    pub negative_pivots: usize,
    pub replaced_pivots: usize,
    pub reserved: Reserved,
}

/// `sparsely_regularisation`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Regularisation {
    pub is_negative: *const u8,
    pub shift: f32,
    pub threshold: f32,
    pub replacement: f32,
    pub scale: f32,
    pub reserved: Reserved,
}

with_reserved!(Ldlt, Regularisation);

impl Ldlt {
    fn sizes(&self) -> LdltSizes {
        let Self { rows, nnz: slots, a_entries, l_entries, .. } = *self;
        LdltSizes { rows, slots, a_entries, l_entries }
    }

    /// The analysis and the factor.
    fn spans<T, I>(&self) -> Result<[Span; 2], Fault> {
        let (indices, values) = (self.sizes().analysis_len(), self.sizes().factor_len());
        check_room("analysis_capacity", self.analysis_capacity, indices)?;
        check_room("factor_capacity", self.factor_capacity, values)?;
        Ok([span::<I>(self.analysis, indices), span::<T>(self.factor, values)])
    }

    fn adopt<'a, I: Index>(&self, indices: &'a [I]) -> Result<LdltAnalysis<'a, I>, Fault> {
        Ok(LdltAnalysis::from_raw(
            self.sizes(),
            descriptor(self.fill_mode, Misuse::FillMode)?,
            indices,
        )?)
    }

    unsafe fn analyse<T: Scalar, O: Index, I: Index>(
        &mut self,
        a: &Csr,
        order: *const c_void,
        work: Span,
    ) -> Result<(), Fault> {
        let options = a.options(Operation::None as i32)?;
        match (options.get_matrix_type(), T::COMPLEX) {
            _ if options.get_diag_type() == DiagType::Unit => {
                return Err(Misuse::UnitDiagonal.into());
            }
            (MatrixType::Hermitian, _) | (MatrixType::Symmetric, false) => {}
            _ => return Err(Misuse::NotHermitian.into()),
        }
        let (indices, order) =
            (span::<I>(self.analysis, self.analysis_capacity), span::<I>(order, a.rows));
        let [offsets, cols, values] = a.spans::<T, O, I>();
        check(2, &[indices, work, order, offsets, cols, values])?;
        // SAFETY: the caller vouches for the arrays, and those that are written overlap no other.
        let (matrix, order, work, indices) = unsafe {
            (a.view::<T, O, I>()?, order.slice::<I>(), work.slice_mut(), indices.slice_mut::<I>())
        };
        let triangle: FillMode = with_stored_triangle(options, &matrix).get_fill_mode();
        let tree = EliminationTree::new(matrix.pattern(), triangle, order, work)?;
        let sizes = tree.sizes();
        (self.value_type, self.index_type, self.fill_mode) =
            (a.value_type, a.index_type, triangle as i32);
        (self.rows, self.nnz) = (sizes.rows, sizes.slots);
        (self.a_entries, self.l_entries) = (sizes.a_entries, sizes.l_entries);
        check_room("analysis_capacity", indices.len(), sizes.analysis_len())?;
        Ok(tree.analyse(indices).map(drop)?)
    }

    unsafe fn factor<T: Scalar, I: Index>(
        &mut self,
        values: *const c_void,
        regularisation: Option<&Regularisation>,
        work: *mut c_void,
    ) -> Result<(), Fault> {
        let [indices, storage] = self.spans::<T, I>()?;
        let (values, work) = (span::<T>(values, self.nnz), span::<T>(work, self.rows));
        let signs =
            regularisation.map_or((core::ptr::null(), 0), |given| (given.is_negative, self.rows));
        let signs = span::<u8>(signs.0.cast(), signs.1);
        check(2, &[storage, work, indices, values, signs])?;
        // SAFETY: the caller vouches for the arrays, and those that are written overlap no other.
        let ldlt = unsafe {
            let regularisation = regularisation.map(|given| given.adopt(signs)).transpose()?;
            let analysis = self.adopt::<I>(indices.slice())?;
            analysis.factor::<T>(
                values.slice(),
                regularisation,
                storage.slice_mut(),
                work.slice_mut(),
            )?
        };
        (self.negative_pivots, self.replaced_pivots) =
            (ldlt.inertia().negative, ldlt.replaced_pivots());
        Ok(())
    }

    /// The factors, which must lie apart from `x` and `work`, as must `read`.
    unsafe fn factors<'a, T: Scalar, I: Index>(
        &self,
        [x, work]: [Span; 2],
        read: [Span; 2],
    ) -> Result<solvers::Ldlt<'a, T, I>, Fault> {
        let [indices, values] = self.spans::<T, I>()?;
        check(2, &[x, work, read[0], read[1], indices, values])?;
        // SAFETY: the caller vouches for the arrays.
        unsafe { Ok(solvers::Ldlt::from_raw(self.adopt(indices.slice())?, values.slice())?) }
    }
}

impl Regularisation {
    /// # Safety
    /// `signs` has passed the check.
    unsafe fn adopt<'a, R: Real>(
        &self,
        signs: Span,
    ) -> Result<solvers::Regularisation<'a, R>, Misuse> {
        self.reserved.check()?;
        // SAFETY: the caller vouches for the array.
        if unsafe { signs.slice::<u8>() }.iter().any(|&sign| sign > Sign::Negative as u8) {
            return Err(Misuse::Sign);
        }
        // SAFETY: each byte is a `Sign`.
        let mut adopted = solvers::Regularisation::new(unsafe { signs.slice() });
        let real = |number: f32| amount(number).map(|number| R::from_f64(number.into()));
        let (shift, scale) = (real(self.shift)?, real(self.scale)?);
        let (threshold, replacement) = (real(self.threshold)?, real(self.replacement)?);
        if shift > R::ZERO || threshold > R::ZERO || replacement > R::ZERO {
            adopted = adopted.shift(shift).dynamic(threshold, replacement);
        }
        Ok(if scale > R::ZERO { adopted.scale(scale) } else { adopted })
    }
}

/// Evaluates `$body` with `$T` and `$I` as the types of an [`Ldlt`].
macro_rules! with_types {
    ($ldlt:ident, ($T:ident, $I:ident) => $body:expr) => {
        with_scalar!($ldlt.value_type, $T => with_index!($ldlt.index_type, $I => $body))
    };
}

#[unsafe(no_mangle)]
pub extern "C" fn sparsely_ldlt_analyse_workspace(rows: usize, nnz: usize) -> usize {
    EliminationTree::workspace(rows, nnz)
}

#[unsafe(no_mangle)]
pub extern "C" fn sparsely_ldlt_factor_length(ldlt: Option<&Ldlt>) -> usize {
    ldlt.map_or(0, |ldlt| ldlt.sizes().factor_len())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_ldlt_analyse(
    a: Option<&Csr>,
    order: *const c_void,
    ldlt: Option<&mut Ldlt>,
    work: *mut usize,
    work_length: usize,
    error: *mut Report,
) -> Status {
    let run = || {
        let (a, ldlt) = (checked_argument(a)?, checked_argument(ldlt)?);
        let needed = EliminationTree::workspace(a.rows, a.nnz);
        check_room("work_length", work_length, needed)?;
        let work = span::<usize>(work.cast(), needed);
        // SAFETY: the caller vouches for the arrays, and these are their types.
        with_csr_types!(a, (T, O, I) => unsafe { ldlt.analyse::<T, O, I>(a, order, work) })
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_ldlt_factor(
    ldlt: Option<&mut Ldlt>,
    values: *const c_void,
    regularisation: Option<&Regularisation>,
    work: *mut c_void,
    work_length: usize,
    error: *mut Report,
) -> Status {
    let run = || {
        let ldlt = checked_argument(ldlt)?;
        check_room("work_length", work_length, ldlt.rows)?;
        // SAFETY: the caller vouches for the arrays, and these are their types.
        with_types!(ldlt, (T, I) => unsafe { ldlt.factor::<T, I>(values, regularisation, work) })
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_ldlt_solve(
    ldlt: Option<&Ldlt>,
    x: *mut c_void,
    error: *mut Report,
) -> Status {
    let run = || {
        let ldlt = checked_argument(ldlt)?;
        with_types!(ldlt, (T, I) => {
            let (x, none) = (span::<T>(x, ldlt.rows), span::<T>(x, 0));
            // SAFETY: the caller vouches for the arrays, and `factors` checks them.
            unsafe { Ok(ldlt.factors::<T, I>([x, none], [none; 2])?.solve_in_place(x.slice_mut())?) }
        })
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_ldlt_refine(
    ldlt: Option<&Ldlt>,
    values: *const c_void,
    b: *const c_void,
    x: *mut c_void,
    iteration: Option<&mut Iteration>,
    error: *mut Report,
) -> Status {
    let run = || {
        let (ldlt, iteration) = (checked_argument(ldlt)?, checked_argument(iteration)?);
        with_types!(ldlt, (T, I) => {
            let (x, work) = (span::<T>(x, ldlt.rows), iteration.work::<T>(ldlt.rows.saturating_mul(2))?);
            let (values, b) = (span::<T>(values, ldlt.nnz), span::<T>(b, ldlt.rows));
            let stopping = iteration.stopping()?;
            // SAFETY: the caller vouches for the arrays, and `factors` checks them.
            iteration.record(unsafe {
                let factors = ldlt.factors::<T, I>([x, work], [values, b])?;
                let work = &mut vectors(&mut work.slice_mut::<T>(), ldlt.rows);
                factors.solve_refined(values.slice(), b.slice(), x.slice_mut(), work, stopping)?
            })
        })
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
}
