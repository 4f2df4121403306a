//! Jacobi, IC0 and ILU0, behind one structure. Firmware links only those that it makes.

use core::ffi::c_void;

use sparsely_core::descriptor::{DiagType, FillMode, MatrixType, Operation};
use sparsely_core::solvers::{self, Ic0, Ilu0, Jacobi, Slices};
use sparsely_core::{CsrRef, Error, Index, Scalar, SpmvOptions};

use crate::error::{Fault, Report, Status, check_room, report_outcome};
use crate::matrix::{Csr, with_stored_triangle};
use crate::memory::{Opaque, Span, check, required, span};
use crate::misuse::Misuse;
use crate::version::checked_argument;
use crate::with_csr_types;

const WORDS: usize = 18;

/// Applies the object at the pointer.
type Apply<T> = unsafe fn(*mut (), &[T], &mut [T]) -> Result<(), Error>;

/// `sparsely_preconditioner`. All zero bytes are one that has not been made.
#[repr(C)]
pub struct Preconditioner {
    value_type: i32,
    /// The arrays that it reads.
    arrays: Opaque<[Span; 3], 12>,
    /// An [`Apply`] for `value_type`, unless that is zero.
    apply: Opaque<(), 1>,
    object: Opaque<(), WORDS>,
}

impl Preconditioner {
    /// Keeps what `make` builds in `storage`, of which it needs `needed` values.
    unsafe fn make<'a, T: Scalar, O: Index, I: Index, M: solvers::Preconditioner<Slices<T>>>(
        &mut self,
        a: &Csr,
        (storage, length, needed): (*mut c_void, usize, usize),
        make: impl FnOnce(SpmvOptions, CsrRef<'a, T, I, O>, &'a mut [T]) -> Result<M, Fault>,
    ) -> Result<(), Fault> {
        let options = a.options(Operation::None as i32)?;
        if options.get_diag_type() == DiagType::Unit {
            return Err(Misuse::UnitDiagonal.into());
        }
        check_room("length", length, needed)?;
        let (storage, [offsets, cols, values]) = (span::<T>(storage, needed), a.spans::<T, O, I>());
        check(1, &[storage, offsets, cols, values])?;
        // SAFETY: the caller vouches for the arrays, and `storage` overlaps no other.
        let object = unsafe { make(options, a.view()?, storage.slice_mut())? };
        let apply: Apply<T> = |object, r, z| {
            // SAFETY: this function is stored with an object of this type.
            unsafe { &mut *object.cast::<M>() }.precondition(&mut Slices::new(), r, z)
        };
        // SAFETY: `Opaque::new` proves that there is room.
        unsafe {
            (&raw mut self.object).cast::<Opaque<M, WORDS>>().write(Opaque::new(object));
            (&raw mut self.apply).cast::<Opaque<Apply<T>, 1>>().write(Opaque::new(apply));
        }
        (self.value_type, self.arrays) = (a.value_type, Opaque::new([storage, offsets, cols]));
        Ok(())
    }

    /// The arrays that it reads, if it is for this type.
    pub(crate) fn spans(&self, value_type: i32) -> Result<[Span; 3], Misuse> {
        if self.value_type == value_type {
            Ok(*self.arrays.get())
        } else {
            Err(Misuse::Preconditioner)
        }
    }

    /// # Safety
    /// It is for values of type `T`, and its arrays are still there.
    pub(crate) unsafe fn apply<T>(&mut self, r: &[T], z: &mut [T]) -> Result<(), Error> {
        // SAFETY: `make` wrote both.
        unsafe {
            (&raw const self.apply).cast::<Apply<T>>().read()((&raw mut self.object).cast(), r, z)
        }
    }
}

/// Runs `make` on checked arguments. If it fails, the preconditioner counts as not made.
unsafe fn guarded(
    a: Option<&Csr>,
    preconditioner: *mut Preconditioner,
    error: *mut Report,
    make: impl FnOnce(&Csr, &mut Preconditioner) -> Result<(), Fault>,
) -> Status {
    let run = || {
        let preconditioner = required(core::ptr::NonNull::new(preconditioner))?;
        // SAFETY: the caller's pointer is valid, and zeros make it a `Preconditioner`.
        let preconditioner = unsafe {
            preconditioner.write_bytes(0, 1);
            &mut *preconditioner.as_ptr()
        };
        make(checked_argument(a)?, preconditioner)
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_jacobi(
    a: Option<&Csr>,
    absolute: i32,
    storage: *mut c_void,
    length: usize,
    preconditioner: *mut Preconditioner,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller vouches for the arrays, and these are their types.
    unsafe {
        guarded(a, preconditioner, error, |a, m| {
            with_csr_types!(a, (T, O, I) => {
                m.make::<T, O, I, _>(a, (storage, length, a.rows), |_, a, storage| {
                    let jacobi = Jacobi::new(&a, storage)?;
                    Ok(if absolute == 0 { jacobi } else { jacobi.absolute() })
                })
            })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_ic0(
    a: Option<&Csr>,
    storage: *mut c_void,
    length: usize,
    preconditioner: *mut Preconditioner,
    error: *mut Report,
) -> Status {
    // SAFETY: as above.
    unsafe {
        guarded(a, preconditioner, error, |a, m| {
            with_csr_types!(a, (T, O, I) => {
                m.make::<T, O, I, _>(a, (storage, length, a.nnz), |options, a, storage| {
                    let is_upper = with_stored_triangle(options, &a).get_fill_mode() == FillMode::Upper;
                    match options.get_matrix_type() {
                        MatrixType::Triangular => Err(Misuse::NotLower.into()),
                        _ if is_upper && a.entries().any(|entry| entry.row < entry.col) => {
                            Err(Misuse::NotLower.into())
                        }
                        _ => Ok(Ic0::new(a, storage)?),
                    }
                })
            })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_ilu0(
    a: Option<&Csr>,
    storage: *mut c_void,
    length: usize,
    preconditioner: *mut Preconditioner,
    error: *mut Report,
) -> Status {
    // SAFETY: as above.
    unsafe {
        guarded(a, preconditioner, error, |a, m| {
            with_csr_types!(a, (T, O, I) => {
                m.make::<T, O, I, _>(a, (storage, length, a.nnz), |options, a, storage| {
                    match options.get_matrix_type() {
                        MatrixType::General => Ok(Ilu0::new(a, storage)?),
                        _ => Err(Misuse::NotGeneral.into()),
                    }
                })
            })
        })
    }
}
