//! The Rust snippets of the README and the manual, with one module for each page.
//!
//! Each is unchanged, and stands in a function that declares what the page takes as given. The
//! fuzz target lacks its first line, `#![no_main]`.

#![cfg_attr(rustfmt, rustfmt::skip)]

mod readme {
    use crate::Outcome;

    fn load_and_multiply() -> Outcome {
        use sparsely_std::{CsrVec, descriptor::Operation, load, spmv};

        let a: CsrVec<f64> = load("matrix.mtx.gz")?;
        let (x, mut y) = (vec![1.0; a.shape().1], vec![0.0; a.shape().0]);
        spmv(Operation::None, 1.0, &a, &x, 0.0, &mut y)?;
        Ok(())
    }
}

mod descriptors {
    use crate::Outcome;

    fn parse() -> Outcome {
        use sparsely_core::descriptor::Operation;

        assert_eq!("CT".parse(), Ok(Operation::ConjugateTranspose));
        assert_eq!(Operation::Transpose.number(), 112);
        Ok(())
    }
}

mod environment {
    use crate::Outcome;

    fn read() -> Outcome {
        use sparsely_std::Settings;
        use sparsely_std::env::{Environment, ProcessEnvironment, Variable};

        let settings = Settings::from_env(&ProcessEnvironment::capture())?;

        let fixed = [("TRITON_DEFAULT_FP_FUSION", "off")];
        assert_eq!(fixed.three_way(Variable::TritonDefaultFpFusion), Some(false));
        Ok(())
    }
}

mod files {
    use crate::Outcome;

    fn lean_load() -> Outcome {
        use sparsely_std::{CscVec, ReadOptions, Reader, Settings};

        let options = ReadOptions::new().cols(0..50_000).lean(true);
        let cells: CscVec<u16, u16, u64> = Reader::open("counts.mtx.gz", options, &Settings::new())?.load()?;
        Ok(())
    }
}

#[path = "embedded"]
mod firmware {
    use sparsely_core::descriptor::{FillMode, Operation};
    use sparsely_core::{TriangularSolver, quantised, spmv};
    use crate::Outcome;
    use crate::layer::*;
    use crate::plate::*;

    const INPUT_SCALE: f32 = 1.0;

    fn in_flash(x: [f32; 12]) -> Outcome {
        #[path = "plate.rs"]
        mod plate;
        use plate::{PLATE, PLATE_ROWS};
        use sparsely_core::{descriptor::Operation, spmv};

        let mut y = [0.0; PLATE_ROWS];
        spmv(Operation::None, 1.0, &PLATE, &x, 0.0, &mut y)?;
        Ok(())
    }

    fn new_values(boldness: f32, errors: [f32; 12], mut heating: [f32; 12]) -> Outcome {
        let mut gains = sparsely_core::Matrix::new(*PLATE.pattern(), [0.0; PLATE_SLOTS])?;
        gains.values_mut().iter_mut().zip(PLATE.values()).for_each(|(gain, g)| *gain = boldness * g);
        spmv(Operation::None, 1.0, &gains, &errors, 1.0, &mut heating)?;
        Ok(())
    }

    fn solve(x: [f32; 12], mut y: [f32; 12]) -> Outcome {
        use sparsely_core::{TriangularSolver, descriptor::FillMode, spsv};

        spsv(FillMode::Lower, 1.0, &PLATE, &x, &mut y, &mut [])?;
        Ok(())
    }

    fn solve_with_analysis(x: [f32; 12], mut y: [f32; 12]) -> Outcome {
        let solver = TriangularSolver::with_analysis(PLATE.pattern(), FillMode::Lower, PLATE_ANALYSIS)?;
        solver.spsv(1.0, PLATE.values(), &x, &mut y)?;
        Ok(())
    }

    fn quantised_layer(inputs: [i8; 12]) -> Outcome {
        let mut sums = [0i32; LAYER_ROWS];
        quantised::spmv(Operation::None, &LAYER, &inputs, &mut sums)?;
        let outputs = sums.map(|sum| sum as f32 * LAYER_SCALE * INPUT_SCALE);
        Ok(())
    }

    fn from_a_uart(mut uart: &[u8]) -> Outcome {
        use sparsely_core::{Assembly, CooFixed, CsrFixed, io_0_7::Reader, mtx::ParseOptions};

        let mut coo = CooFixed::<f32, u16, 48>::EMPTY; // or in a `static`
        Reader::new(&mut uart, &mut [0; 16], ParseOptions::new())
            .until_last_entry(true)
            .load(&mut coo)?;
        let a: CsrFixed<f32, u16, 13, 48> = Assembly::new().assemble(&coo)?;
        Ok(())
    }
}

mod fuzzing {
    use crate::stand_ins::{libfuzzer_sys, my_solver};

    use sparsely_std::{CsrVec, fuzzing::PositiveDefinite};

    libfuzzer_sys::fuzz_target!(|input: PositiveDefinite<CsrVec<f64>>| {
        my_solver::cholesky(&input.0).expect("the matrix is positive definite");
    });
}

mod gpu {
    use crate::Outcome;

    fn spmv() -> Outcome {
        use sparsely_gpu::host::{self, CsrVec, descriptor::Operation};
        use sparsely_gpu::{Buffer, Config, Device, SpmvPlan};

        let a: CsrVec<f64> = host::load("matrix.mtx")?;
        let device = Device::open_first(&Config::from_env())?;    // or `open`, by back end and number
        let mut plan = SpmvPlan::new(a.pattern(), Operation::None, &device)?;
        let values = Buffer::from_slice(a.values(), &device)?;
        let x = Buffer::from_slice(&vec![1.0; a.shape().1], &device)?;
        let mut y = Buffer::zeros(a.shape().0, &device)?;
        plan.run(1.0, &values, &x, 0.0, &mut y)?;     // queued; it neither allocates nor waits
        let y = y.to_vec()?;
        Ok(())
    }
}

mod matrix_market {
    use sparsely_std::CsrVec;
    use crate::Outcome;

    fn copy() -> Outcome {
        let a: CsrVec<f64> = sparsely_std::load("matrix.mtx.gz")?;
        sparsely_std::save("copy.mtx", &a)?;
        Ok(())
    }
}

mod operations {
    use sparsely_std::descriptor::*;
    use sparsely_std::*;
    use crate::Outcome;

    fn convert(csr: CsrVec<f64>) -> Outcome {
        let ell: EllVec<f64, u16> = Conversion::new().base(IndexBase::One).convert(&csr)?;
        let transpose: CsrVec<f64> = Conversion::new().operation(Operation::Transpose).convert(&csr)?;
        Ok(())
    }

    fn plan(a: CsrVec<f64>, x: Vec<f64>, mut y: Vec<f64>) -> Outcome {
        let mut plan = PackedSpmvPlan::new(&a, Operation::None, &Settings::new())?;
        plan.run(1.0, &x, 0.0, &mut y)?;
        Ok(())
    }

    fn other_libraries(theirs: faer::sparse::SparseColMat<usize, f64>, csr: CsrVec<f64, usize>) -> Outcome {
        let ours: CscRef<'_, f64, usize> = theirs.as_ref().into_sparsely()?;
        let theirs = sprs::CsMat::from_sparsely(csr)?;
        Ok(())
    }
}
