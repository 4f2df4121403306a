//! The solvers on slices: against dense arithmetic, and with the traps that other libraries have
//! fallen into.

/// Calls a generic function with each scalar type.
macro_rules! for_every_type {
    ($check:ident) => {
        $check::<f32>();
        $check::<f64>();
        $check::<sparsely_core::Complex<f32>>();
        $check::<sparsely_core::Complex<f64>>();
    };
}

mod cg;
mod krylov;
mod ldlt;
mod preconditioners;
