//! The rival: cuSPARSE's generic interface, for f64 with 32-bit indices, loaded at run time.

use std::cell::RefCell;
use std::ffi::{c_int, c_void};
use std::ptr;

use libloading::Library;
use sparsely_gpu::host::descriptor::Order;
use sparsely_gpu::{Backend, Buffer, DenseBuffer, Device};

use super::vendor::{self, Handle, call, raw};
use crate::matrices::Matrix;

/// A prepared call, which queues its work on the device's stream.
pub type Call<'a> = Box<dyn FnMut() + 'a>;

const F64: c_int = 1;
const I32: c_int = 2;
const BASE_ZERO: c_int = 0;
const PLAIN: c_int = 0;
const ROW_ORDER: c_int = 2;
const ONE: *const f64 = &1.0;
const ZERO: *const f64 = &0.0;

/// Gives a product its scratch, preprocesses it where that exists, and makes a [`Call`] of it.
macro_rules! product {
    ($rival:ident, $a:ident, $name:literal $(, $argument:ident)+) => {{
        let mut bytes = 0usize;
        call!($rival, concat!($name, "_bufferSize") $(, $argument)+, &raw mut bytes)?;
        let scratch = $rival.scratch(&$a, bytes);
        call!($rival, concat!($name, "_preprocess") $(, $argument)+, scratch);
        prepared($a, move || call!($rival, $name $(, $argument)+, scratch))
    }};
}

/// The library and its handle. Descriptors are small, and are left to the end of the process.
pub struct Cusparse {
    library: std::mem::ManuallyDrop<Library>,
    handle: Handle,
    device: Device,
}

/// A matrix in one of cuSPARSE's formats, with the device arrays that it points to.
pub struct Operand {
    descriptor: Handle,
    indices: RefCell<Vec<Buffer<u32>>>,
    values: Buffer<f64>,
}

impl Operand {
    /// Keeps `array` alive, and gives its device pointer.
    fn keep(&self, array: Buffer<u32>) -> Handle {
        let pointer = raw(&array);
        self.indices.borrow_mut().push(array);
        pointer
    }
}

impl Cusparse {
    /// Loads the library, if it is there and starts.
    pub fn load(device: &Device) -> Option<Self> {
        let files = ["libcusparse.so.12", "/usr/local/cuda/lib64/libcusparse.so"];
        let on_cuda = device.info().architecture.backend() == Backend::Cuda;
        let library = on_cuda.then(|| vendor::load(&files)).flatten()?;
        let (mut rival, mut handle) = (
            Self { library, handle: ptr::null_mut(), device: device.clone() },
            ptr::null_mut::<c_void>(),
        );
        call!(rival, "cusparseCreate", &raw mut handle)?;
        call!(rival, "cusparseSetStream", handle, device.stream().as_raw())?;
        rival.handle = handle;
        Some(rival)
    }

    /// As in `12.6.3`.
    pub fn version(&self) -> String {
        let mut number: c_int = 0;
        call!(self, "cusparseGetVersion", self.handle, &raw mut number);
        format!("{}.{}.{}", number / 1000, number / 100 % 10, number % 100)
    }

    /// CSR, as it is.
    pub fn csr(&self, a: &Matrix) -> Option<Operand> {
        let (mut own, [height, width, entries]) = (self.operand(a.values()), sizes(a));
        let (offsets, cols) =
            (self.attach(&own, a.pattern().offsets()), self.attach(&own, a.pattern().indices()));
        let (to, values) = (&raw mut own.descriptor, raw(&own.values));
        (call! {
            self, "cusparseCreateCsr",
            to, height, width, entries, offsets, cols, values, I32, I32, BASE_ZERO, F64
        })?;
        Some(own)
    }

    /// COO, with the same order of values.
    pub fn coo(&self, a: &Matrix) -> Option<Operand> {
        let (mut own, [height, width, entries]) = (self.operand(a.values()), sizes(a));
        let rows: Vec<_> = a.entries().map(|at| at.row as u32).collect();
        let (rows, cols) = (self.attach(&own, &rows), self.attach(&own, a.pattern().indices()));
        let (to, values) = (&raw mut own.descriptor, raw(&own.values));
        (call! {
            self, "cusparseCreateCoo",
            to, height, width, entries, rows, cols, values, I32, BASE_ZERO, F64
        })?;
        Some(own)
    }

    /// Sliced ELL with slices of 32 rows, unless its padding would double the matrix.
    pub fn sliced_ell(&self, a: &Matrix) -> Option<Operand> {
        const SLICE: usize = 32;
        let lanes: Vec<_> = a.pattern().lanes().collect();
        let mut offsets = vec![0];
        for slice in lanes.chunks(SLICE) {
            let width = slice.iter().map(ExactSizeIterator::len).max()?;
            offsets.push(offsets.last()? + width * SLICE);
        }
        let slots = *offsets.last().filter(|&&slots| slots < 2 * a.values().len())?;
        let (mut cols, mut values) = (vec![u32::MAX; slots], vec![0.0; slots]);
        for (row, lane) in lanes.into_iter().enumerate() {
            for (step, entry) in lane.enumerate() {
                let slot = offsets[row / SLICE] + step * SLICE + row % SLICE;
                (cols[slot], values[slot]) = (a.pattern().indices()[entry], a.values()[entry]);
            }
        }
        let (mut own, [height, width, entries]) = (self.operand(&values), sizes(a));
        let offsets: Vec<_> = offsets.into_iter().map(|offset| offset as u32).collect();
        let (offsets, cols) = (self.attach(&own, &offsets), self.attach(&own, &cols));
        let (to, values, slots, slice) =
            (&raw mut own.descriptor, raw(&own.values), slots as i64, SLICE as i64);
        (call! {
            self, "cusparseCreateSlicedEll",
            to, height, width, entries, slots, slice, offsets, cols, values, I32, I32, BASE_ZERO, F64
        })?;
        Some(own)
    }

    /// BSR, for a matrix that is made of whole blocks of `dim`.
    pub fn blocked(&self, a: &Matrix, dim: usize) -> Option<Operand> {
        let lanes: Vec<_> = a.pattern().lanes().collect();
        let (mut offsets, mut cols, mut values) = (vec![0], Vec::new(), Vec::new());
        for rows in lanes.chunks(dim) {
            for first in (0..rows[0].len()).step_by(dim) {
                cols.push(a.pattern().indices()[rows[0].start + first] / dim as u32);
                values.extend(rows.iter().flat_map(|row| &a.values()[row.start + first..][..dim]));
            }
            offsets.push(cols.len() as u32);
        }
        let (mut own, size, blocks, dim) =
            (self.operand(&values), offsets.len() as i64 - 1, cols.len() as i64, dim as i64);
        let (offsets, cols) = (self.attach(&own, &offsets), self.attach(&own, &cols));
        let (to, values) = (&raw mut own.descriptor, raw(&own.values));
        (call! {
            self, "cusparseCreateBsr",
            to, size, size, blocks, dim, dim, offsets, cols, values, I32, I32, BASE_ZERO, F64, ROW_ORDER
        })?;
        Some(own)
    }

    /// `y = A x` by one `cusparseSpMVAlg_t`, preprocessed where that exists.
    pub fn spmv<'a>(
        &'a self,
        a: Operand,
        algorithm: c_int,
        x: &Buffer<f64>,
        y: &Buffer<f64>,
    ) -> Option<Call<'a>> {
        let (h, m, x, y) = (self.handle, a.descriptor, self.vector(x)?, self.vector(y)?);
        product!(self, a, "cusparseSpMV", h, PLAIN, ONE, m, x, ZERO, y, F64, algorithm)
    }

    /// `C = A B` by one `cusparseSpMMAlg_t`, preprocessed where that exists.
    pub fn spmm<'a>(
        &'a self,
        a: Operand,
        algorithm: c_int,
        b: &DenseBuffer<f64>,
        c: &DenseBuffer<f64>,
    ) -> Option<Call<'a>> {
        let (h, m, b, c) = (self.handle, a.descriptor, self.dense(b)?, self.dense(c)?);
        product!(self, a, "cusparseSpMM", h, PLAIN, PLAIN, ONE, m, b, ZERO, c, F64, algorithm)
    }

    /// `A y = x`. A new descriptor is of a lower triangle with its diagonal stored.
    pub fn spsv<'a>(&'a self, a: Operand, x: &Buffer<f64>, y: &Buffer<f64>) -> Option<Call<'a>> {
        let (h, m, x, y, mut bytes) =
            (self.handle, a.descriptor, self.vector(x)?, self.vector(y)?, 0usize);
        let (mut analysis, algorithm): (Handle, c_int) = (ptr::null_mut(), 0);
        call!(self, "cusparseSpSV_createDescr", &raw mut analysis)?;
        (call! {
            self, "cusparseSpSV_bufferSize",
            h, PLAIN, ONE, m, x, y, F64, algorithm, analysis, &raw mut bytes
        })?;
        let scratch = self.scratch(&a, bytes);
        (call! {
            self, "cusparseSpSV_analysis",
            h, PLAIN, ONE, m, x, y, F64, algorithm, analysis, scratch
        })?;
        prepared(a, move || {
            call!(self, "cusparseSpSV_solve", h, PLAIN, ONE, m, x, y, F64, algorithm, analysis)
        })
    }

    fn operand(&self, values: &[f64]) -> Operand {
        let values = Buffer::from_slice(values, &self.device).unwrap();
        Operand { descriptor: ptr::null_mut(), indices: RefCell::default(), values }
    }

    /// Uploads an array that lives as long as `owner`.
    fn attach(&self, owner: &Operand, items: &[u32]) -> Handle {
        owner.keep(Buffer::from_slice(items, &self.device).unwrap())
    }

    fn scratch(&self, owner: &Operand, bytes: usize) -> Handle {
        owner.keep(Buffer::zeros(bytes / 4 + 1, &self.device).unwrap())
    }

    fn vector(&self, buffer: &Buffer<f64>) -> Option<Handle> {
        let (mut descriptor, len, values) =
            (ptr::null_mut::<c_void>(), buffer.len() as i64, raw(buffer));
        call!(self, "cusparseCreateDnVec", &raw mut descriptor, len, values, F64)
            .map(|()| descriptor)
    }

    fn dense(&self, matrix: &DenseBuffer<f64>) -> Option<Handle> {
        let (pattern, values, mut descriptor) =
            (matrix.pattern(), raw(matrix.values()), ptr::null_mut::<c_void>());
        let (rows, cols) = sparsely_gpu::host::Pattern::shape(pattern);
        let [rows, cols, leading] = [rows, cols, pattern.leading()].map(|size| size as i64);
        let order = if pattern.order() == Order::Row { ROW_ORDER } else { 1 };
        (call! {
            self, "cusparseCreateDnMat",
            &raw mut descriptor, rows, cols, leading, values, F64, order
        })?;
        Some(descriptor)
    }
}

fn sizes(a: &Matrix) -> [i64; 3] {
    [a.shape().0, a.shape().1, a.values().len()].map(|size| size as i64)
}

/// A call that keeps its operand alive, if cuSPARSE takes it at all.
fn prepared<'a>(operand: Operand, call: impl Fn() -> Option<()> + 'a) -> Option<Call<'a>> {
    call()?;
    Some(Box::new(move || {
        let _alive = &operand;
        call().expect("cuSPARSE took this call before");
    }))
}
