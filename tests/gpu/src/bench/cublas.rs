//! The rival solver: conjugate gradients with Jacobi, as people write it with cuSPARSE and cuBLAS.

use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::ptr;

use libloading::Library;
use sparsely_gpu::{Buffer, Device};

use super::cusparse::Call;
use super::vendor::{self, Handle, call, raw};

/// The library and its handle.
pub struct Cublas {
    library: ManuallyDrop<Library>,
    handle: Handle,
}

impl Cublas {
    /// Loads the library, if it is there and starts.
    pub fn load(device: &Device) -> Option<Self> {
        let files = ["libcublas.so.13", "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so"];
        let mut rival = Self { library: vendor::load(&files)?, handle: ptr::null_mut() };
        let mut handle = ptr::null_mut::<c_void>();
        call!(rival, "cublasCreate_v2", &raw mut handle)?;
        call!(rival, "cublasSetStream_v2", handle, device.stream().as_raw())?;
        rival.handle = handle;
        Some(rival)
    }

    /// Runs so many iterations from an `x` and a `p` of zero, with `b` in `r`, and gives the last
    /// estimate of the residual. `product` computes `q = A p`.
    pub fn cg(
        &self,
        product: &mut Call<'_>,
        inverse_diagonal: &Buffer<f64>,
        vectors: [&Buffer<f64>; 4],
        iterations: usize,
    ) -> Option<f64> {
        const ONE: c_int = 1;
        const LEFT: c_int = 0;
        let (h, n, d) = (self.handle, inverse_diagonal.len() as c_int, raw(inverse_diagonal));
        let [x, r, p, q] = vectors.map(raw);
        let axpy = |alpha: f64, from: Handle, to: Handle| {
            call!(self, "cublasDaxpy_v2", h, n, &raw const alpha, from, ONE, to, ONE)
        };
        let dot = |u: Handle, v: Handle| {
            let mut sum = 0f64;
            call!(self, "cublasDdot_v2", h, n, u, ONE, v, ONE, &raw mut sum).map(|()| sum)
        };
        let (mut rho, mut residual) = (f64::INFINITY, 0f64);
        for _ in 0..iterations {
            call!(self, "cublasDdgmm", h, LEFT, n, ONE, r, n, d, ONE, q, n)?;
            let next_rho = dot(r, q)?;
            let beta = next_rho / std::mem::replace(&mut rho, next_rho);
            call!(self, "cublasDscal_v2", h, n, &raw const beta, p, ONE)?;
            axpy(1.0, q, p)?;
            product();
            let alpha = rho / dot(p, q)?;
            axpy(alpha, p, x)?;
            axpy(-alpha, q, r)?;
            call!(self, "cublasDnrm2_v2", h, n, r, ONE, &raw mut residual)?;
        }
        Some(residual)
    }
}
