//! What the firmware computes. Nothing here knows the chip, so the host can compute it too.

#![no_std]

mod layer;
pub mod plate;
pub mod uart;

use core::convert::Infallible;

use sparsely_core::descriptor::{FillMode, GtsvInterleavedAlgorithm, Operation};
use sparsely_core::io_0_7::{ReadError, Reader, write};
use sparsely_core::mtx::{ParseOptions, WriteError};
use sparsely_core::{Assembly, CooFixed, Csr, Error, Interleaved, Symmetry, TriangularSolver};
use sparsely_core::{gtsv_interleaved, quantised, spmv};

use layer::{LAYER, LAYER_ROWS, LAYER_SCALE};
use plate::{PLATE, PLATE_ANALYSIS, PLATE_ROWS as CELLS};
use uart::Uart;

/// The file that arrives.
pub const TEXT: &[u8] = include_bytes!("../../data/plate.mtx");
const ENTRIES: usize = 48;

/// All the RAM that the matrices take. As a `static`, it is counted when the image is linked.
pub struct Memory {
    pub received: CooFixed<f32, u16, ENTRIES>,
    offsets: [u16; CELLS + 1],
    cols: [u16; ENTRIES],
    values: [f32; ENTRIES],
    workspace: [f32; Interleaved::new(CELLS, 1).gtsv_workspace()],
    flash_page: [u8; 1024],
}

impl Memory {
    pub const EMPTY: Self = Self {
        received: CooFixed::EMPTY,
        offsets: [0; CELLS + 1],
        cols: [0; ENTRIES],
        values: [0.0; ENTRIES],
        workspace: [0.0; Interleaved::new(CELLS, 1).gtsv_workspace()],
        flash_page: [0; 1024],
    };
}

#[derive(Debug)]
pub enum Failure {
    Read(ReadError<Infallible>),
    Write(WriteError<embedded_io::SliceWriteError>),
    Matrix(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Matrix(error)
    }
}

/// Takes the name of a result, and its numbers.
pub type Report = fn(&str, &[f32]);

type Vector = [f32; CELLS];

/// Each step is kept out of line, so that their stack frames do not add up.
pub fn run(memory: &mut Memory, report: Report) -> Result<(), Failure> {
    let x: Vector = core::array::from_fn(|cell| 1.0 + (cell % 7) as f32 / 8.0);
    receive(memory)?;
    multiply(memory, &x, report)?;
    store(memory)?;
    restore(memory)?;
    multiply(memory, &x, report)?;
    solve(memory, &x, report)?;
    infer(&x, report)?;
    Ok(())
}

/// Parses the file as it trickles in.
#[inline(never)]
fn receive(memory: &mut Memory) -> Result<(), Failure> {
    let (buffer, options) = (&mut [0; 16], ParseOptions::new());
    let reader = Reader::new(Uart::new(TEXT), buffer, options).until_last_entry(true);
    reader.load(&mut memory.received).map(drop).map_err(Failure::Read)
}

/// Assembles the entries once, and then gives the matrix new values on each tick.
#[inline(never)]
fn multiply(memory: &mut Memory, x: &Vector, report: Report) -> Result<(), Error> {
    let Memory { received, offsets, cols, values, .. } = memory;
    let mut a: Csr<_, _, _> =
        Assembly::new().assemble_in(received, &mut offsets[..], &mut cols[..], &mut values[..])?;
    let mut y = [0.0; CELLS];
    spmv(Operation::None, 1.0, &a, x, 0.0, &mut y)?;
    report("product", &y);
    for _tick in 0..3 {
        a.values_mut().iter_mut().for_each(|conductance| *conductance *= 0.9);
        spmv(Operation::None, 0.1, &a, x, 1.0, &mut y)?;
    }
    report("after three ticks", &y);
    Ok(())
}

/// Writes the matrix back as text, to a page that stands in for flash.
#[inline(never)]
fn store(memory: &mut Memory) -> Result<(), Failure> {
    write(&mut memory.flash_page[..], &memory.received, Symmetry::General).map_err(Failure::Write)
}

/// Reads that page, this time as an async task would. The zeros after the text are padding.
#[inline(never)]
fn restore(memory: &mut Memory) -> Result<(), Failure> {
    let buffer = &mut [0; 5];
    let reader = Reader::new(Uart::new(&memory.flash_page), buffer, ParseOptions::new());
    let load = core::pin::pin!(reader.load_async(&mut memory.received));
    uart::block_on(load).map(drop).map_err(Failure::Read)
}

/// Solves with the matrix and the analysis in flash, and then a tridiagonal system.
#[inline(never)]
fn solve(memory: &mut Memory, x: &Vector, report: Report) -> Result<(), Error> {
    let mut y = [0.0; CELLS];
    for (name, triangle) in [("lower solve", FillMode::Lower), ("upper solve", FillMode::Upper)] {
        let solver = TriangularSolver::with_analysis(PLATE.pattern(), triangle, PLATE_ANALYSIS)?;
        solver.spsv(1.0, PLATE.values(), x, &mut y)?;
        report(name, &y);
    }
    let (algorithm, rod) = (GtsvInterleavedAlgorithm::Default, Interleaved::new(CELLS, 1));
    let (side, middle) = (&[-1.0; CELLS], &[2.5; CELLS]);
    y = *x;
    gtsv_interleaved(algorithm, rod, [side, middle, side], &mut y, &mut memory.workspace)?;
    report("tridiagonal solve", &y);
    Ok(())
}

/// Runs the `i8` layer in flash.
#[inline(never)]
fn infer(x: &Vector, report: Report) -> Result<(), Error> {
    const INPUT_SCALE: f32 = 1.0 / 64.0;
    let mut sums = [0; LAYER_ROWS];
    quantised::spmv(Operation::None, &LAYER, &x.map(|x| (x / INPUT_SCALE) as i8), &mut sums)?;
    report("layer", &sums.map(|sum| sum as f32 * LAYER_SCALE * INPUT_SCALE));
    Ok(())
}
