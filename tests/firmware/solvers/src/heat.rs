//! Solves for the temperatures of a plate, by preconditioned CG, whenever its matrix arrives.

use sparsely_core::io_0_7::{Link, ReadError};
use sparsely_core::mtx::ParseOptions;
use sparsely_core::solvers::{Jacobi, Slices, Stopping, cg};
use sparsely_core::{Assembly, CooFixed, Csr};

use crate::{Report, measurement};

const MOST_ROWS: usize = 16;
const MOST_ENTRIES: usize = 64;

/// All the RAM that the matrix and the vectors take, so that the stack does not grow with them.
pub struct Memory {
    received: CooFixed<f32, u16, MOST_ENTRIES>,
    offsets: [u16; MOST_ROWS + 1],
    cols: [u16; MOST_ENTRIES],
    values: [f32; MOST_ENTRIES],
    vectors: [[f32; MOST_ROWS]; 6],
}

impl Memory {
    pub const EMPTY: Self = Self {
        received: CooFixed::EMPTY,
        offsets: [0; MOST_ROWS + 1],
        cols: [0; MOST_ENTRIES],
        values: [0.0; MOST_ENTRIES],
        vectors: [[0.0; MOST_ROWS]; 6],
    };
}

/// Serves a link until it ends.
pub fn run(uart: impl embedded_io::Read, memory: &mut Memory, report: Report) {
    let mut link = Link::<_, f32>::new(uart, ParseOptions::new());
    loop {
        match link.load(&mut memory.received) {
            Ok(_) => report("temperatures", solve(memory).unwrap_or_default()),
            Err(ReadError::End) => return,
            Err(_) => report("refused", &[]),
        }
    }
}

#[inline(never)]
fn solve(memory: &mut Memory) -> Option<&[f32]> {
    let Memory { received, offsets, cols, values, vectors: [inverse, b, x, r, p, q] } = memory;
    let a = Assembly::new().assemble_in(received, &mut offsets[..], &mut cols[..], &mut values[..]);
    let a: Csr<_, _, _> = a.ok()?;
    let (jacobi, rows) = (Jacobi::new(&a, &mut inverse[..]).ok()?, ..a.shape().0);
    let (b, x) = (b.get_mut(rows)?, x.get_mut(rows)?);
    let work = &mut [r.get_mut(rows)?, p.get_mut(rows)?, q.get_mut(rows)?];
    b.iter_mut().enumerate().for_each(|(row, b)| *b = measurement(row));
    x.fill(0.0);
    let outcome =
        cg(&mut Slices::new(), &a, jacobi, b, x, work, Stopping::new().rtol(1e-5)).ok()?;
    outcome.converged().then_some(x)
}

/// What the link carries: a file that is cut short, and then a whole one twice.
pub const TRAFFIC: &[u8] = concat!(
    "%%MatrixMarket matrix coordinate real general\n12 12 3\n1 1 4.",
    include_str!("../../data/plate.mtx"),
    include_str!("../../data/plate.mtx"),
)
.as_bytes();
