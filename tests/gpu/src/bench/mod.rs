//! Times SpMV, SpMM and SpSV in f64, beside a device copy and cuSPARSE; and plans and solvers.
//!
//! Every result, the rival's too, is compared with `core`'s before its time counts. A time is the
//! median of seven batches of runs between two device events, and the contestants take turns.

mod clock;
mod cublas;
mod cusparse;
mod plans;
mod report;
mod solvers;
mod vendor;

use std::time::Duration;

use clock::timed;
use cusparse::{Call, Cusparse};
pub use plans::plans;
use report::{Report, Row};
pub use solvers::solvers;
use sparsely_gpu::host::descriptor::{FillMode, Operation, Order};
use sparsely_gpu::host::{self, Dense, DensePattern, SparseMatrix};
use sparsely_gpu::{Buffer, DenseBuffer, Device, Error, SolvePlan, SpmmPlan, SpmvPlan};

use crate::matrices::{self, Matrix, agree, numbers};

/// The columns of the dense operand of SpMM.
const COLUMNS: usize = 16;

/// A name, the size of the matrix's dense blocks, and how to make it when shrunk so many times.
type Recipe = (&'static str, usize, fn(usize) -> Matrix);

const MATRICES: &[Recipe] = &[
    ("5-point", 1, |by| matrices::stencil([2500 / by, 2500 / by, 1], 1, 1)),
    ("9-point", 1, |by| matrices::stencil([2000 / by, 2000 / by, 1], 3, 1)),
    ("7-point", 1, |by| matrices::stencil([170usize.div_ceil(by); 3], 1, 1)),
    ("27-point", 1, |by| matrices::stencil([120usize.div_ceil(by); 3], 3, 1)),
    ("27-point, small", 1, |by| matrices::stencil([40usize.div_ceil(by); 3], 3, 1)),
    ("mesh of 3x3 blocks", 3, |by| matrices::stencil([56usize.div_ceil(by); 3], 3, 3)),
    ("random 8x8 blocks", 8, |by| matrices::random_blocks(100_000 / by / by, 8, 5)),
    ("R-MAT", 1, |by| matrices::rmat(21 - 2 * by.ilog2())),
    ("R-MAT, small", 1, |by| matrices::rmat(17 - 2 * by.ilog2())),
    ("power law, local", 1, |by| matrices::power_law(3_000_000 / by / by, 0.9)),
    ("power law, uniform", 1, |by| matrices::power_law(3_000_000 / by / by, 0.0)),
];

/// Prints a table for each operation, on generated matrices. A `shrink` above 1 only shows that the
/// benchmark works.
pub fn run(device: &Device, shrink: usize) -> Result<(), Error> {
    let made: Vec<_> = std::thread::scope(|scope| {
        let make =
            |&(name, block, make): &Recipe| scope.spawn(move || (name.into(), block, make(shrink)));
        let makers: Vec<_> = MATRICES.iter().map(make).collect();
        makers.into_iter().map(|maker| maker.join().unwrap()).collect()
    });
    tables(device, shrink, &mut made.into_iter().map(Ok))
}

/// The same on the patterns of these matrices. Their values are replaced, so that one tolerance
/// serves every comparison.
pub fn kernels(
    device: &Device,
    matrices: impl Iterator<Item = Result<(String, SparseMatrix), Error>>,
) -> Result<(), Error> {
    let with_numbers = |(name, mut a): (String, SparseMatrix)| {
        let values = numbers(a.nnz());
        a.values_mut().copy_from_slice(&values);
        (name, 1, a.into_csr())
    };
    tables(device, 1, &mut matrices.map(|matrix| matrix.map(with_numbers)))
}

fn tables(
    device: &Device,
    shrink: usize,
    matrices: &mut dyn Iterator<Item = Result<(String, usize, Matrix), Error>>,
) -> Result<(), Error> {
    let rival = Cusparse::load(device);
    let bench = Bench { device, rival: rival.as_ref(), rounds: if shrink > 1 { 1 } else { 7 } };
    let mut report = Report::new(
        bench.copy_rate((1 << 27).min(device.info().memory as usize / 256) / shrink.pow(3))?,
        rival.as_ref().map(Cusparse::version),
    );
    // The first plans load their kernels, which is no part of the set-up of a matrix.
    let tiny = matrices::stencil([2; 3], 1, 1);
    let _ = (bench.spmv(&tiny, 1)?, bench.spmm(&tiny, Order::Row)?, bench.spsv(&tiny)?);
    for matrix in matrices {
        let (name, block, a) = &matrix?;
        report.add("SpMV", name, bench.spmv(a, *block)?);
        report.add("SpMM, 16 columns in row order", name, bench.spmm(a, Order::Row)?);
        report.add("SpMM, 16 columns in column order", name, bench.spmm(a, Order::Column)?);
        if a.shape().0 == a.shape().1 {
            report.add("SpSV, lower triangle", name, bench.spsv(&matrices::lower_triangle(a))?);
        }
    }
    print!("{report}");
    Ok(())
}

struct Bench<'a> {
    device: &'a Device,
    rival: Option<&'a Cusparse>,
    rounds: usize,
}

/// One of cuSPARSE's algorithms, and whether it needs the matrix's values in another order.
struct Rival<'a> {
    name: &'static str,
    converted: bool,
    call: Call<'a>,
}

impl Bench<'_> {
    /// Bytes read and written each second by a copy of `len` numbers.
    fn copy_rate(&self, len: usize) -> Result<f64, Error> {
        let from = Buffer::from_slice(&numbers(len), self.device)?;
        let mut to = Buffer::zeros(len, self.device)?;
        let time = self.race(&mut [Box::new(|| to.copy_from(&from).unwrap())])?[0];
        Ok(16.0 * len as f64 / time.as_secs_f64())
    }

    fn spmv(&self, a: &Matrix, block: usize) -> Result<Row, Error> {
        let (size, device) = (a.shape().0, self.device);
        let (x, mut expected) = (numbers(a.shape().1), vec![0.0; size]);
        host::spmv(Operation::None, 1.0, a, &x, 0.0, &mut expected)?;
        let (values, x) =
            (Buffer::from_slice(a.values(), device)?, Buffer::from_slice(&x, device)?);
        let (mut y, mut alias) = self.output(size)?;

        let mut rivals = Vec::new();
        if let Some(library) = self.rival {
            let blocked = (block > 1).then(|| library.blocked(a, block)).flatten();
            for (name, converted, algorithm, operand) in [
                ("CSR 1", false, 2, library.csr(a)),
                ("CSR 2", false, 3, library.csr(a)),
                ("COO 1", false, 1, library.coo(a)),
                ("COO 2", false, 4, library.coo(a)),
                ("SELL", true, 5, library.sliced_ell(a)),
                ("BSR", true, 6, blocked),
            ] {
                let call = operand.and_then(|operand| library.spmv(operand, algorithm, &x, &y));
                rivals.extend(call.map(|call| Rival { name, converted, call }));
            }
        }
        let (mut plan, setup) = timed(|| SpmvPlan::new(a.pattern(), Operation::None, device))?;
        let ours = Box::new(|| plan.run(1.0, &values, &x, 0.0, &mut alias).unwrap());
        self.compare((a, 1), setup, ours, rivals, (&mut y, &expected))
    }

    fn spmm(&self, a: &Matrix, order: Order) -> Result<Row, Error> {
        let (size, device) = (a.shape().0, self.device);
        let layout = DensePattern::new((size, COLUMNS), order)?;
        let depth = a.shape().1;
        let b = Dense::new(DensePattern::new((depth, COLUMNS), order)?, numbers(depth * COLUMNS))?;
        let expected = columns_times(a, &b, &layout);
        let (values, b) =
            (Buffer::from_slice(a.values(), device)?, DenseBuffer::from_host(&b, device)?);
        let (mut output, alias) = self.output(size * COLUMNS)?;
        let mut c = DenseBuffer::new(layout, alias)?;

        let rival = |(name, algorithm)| {
            let call = self.rival?.spmm(self.rival?.csr(a)?, algorithm, &b, &c)?;
            Some(Rival { name, converted: false, call })
        };
        let rivals =
            [("CSR 1", 4), ("CSR 2", 6), ("CSR 3", 12)].into_iter().filter_map(rival).collect();
        let (mut plan, setup) = timed(|| SpmmPlan::new(a.pattern(), Operation::None, device))?;
        let ours = Box::new(|| plan.run(1.0, &values, &b, 0.0, &mut c).unwrap());
        self.compare((a, COLUMNS), setup, ours, rivals, (&mut output, &expected))
    }

    fn spsv(&self, a: &Matrix) -> Result<Row, Error> {
        let (size, device) = (a.shape().0, self.device);
        let (x, mut expected) = (numbers(size), vec![0.0; size]);
        host::spsv(FillMode::Lower, 1.0, a, &x, &mut expected, &mut [])?;
        let (values, x) =
            (Buffer::from_slice(a.values(), device)?, Buffer::from_slice(&x, device)?);
        let (mut y, mut alias) = self.output(size)?;

        let call = self.rival.and_then(|library| library.spsv(library.csr(a)?, &x, &y));
        let rivals =
            Vec::from_iter(call.map(|call| Rival { name: "default", converted: false, call }));
        let (mut plan, setup) = timed(|| SolvePlan::new(a.pattern(), FillMode::Lower, device))?;
        let ours = Box::new(|| plan.spsv(1.0, &values, &x, &mut alias).unwrap());
        self.compare((a, 1), setup, ours, rivals, (&mut y, &expected))
    }

    /// The array that all contestants write, and a second handle on it for our plan to hold.
    fn output(&self, len: usize) -> Result<(Buffer<f64>, Buffer<f64>), Error> {
        let output = Buffer::zeros(len, self.device)?;
        // SAFETY: each caller keeps `output` for as long as it uses the alias.
        let alias = unsafe { Buffer::from_raw(output.as_raw(), len, self.device)? };
        Ok((output, alias))
    }

    fn compare<'a>(
        &self,
        (a, columns): (&Matrix, usize),
        setup: Duration,
        ours: Call<'a>,
        rivals: Vec<Rival<'a>>,
        (output, expected): (&mut Buffer<f64>, &[f64]),
    ) -> Result<Row, Error> {
        let stale = Buffer::from_slice(&vec![7.0; expected.len()], self.device)?;
        let mut is_right = |call: &mut Call<'_>| {
            output.copy_from(&stale)?;
            call();
            Ok::<_, Error>(agree(&output.to_vec()?, expected))
        };
        let (mut calls, mut names) = (vec![ours], vec![("sparsely", false)]);
        assert!(is_right(&mut calls[0])?, "our result is wrong");
        for Rival { name, converted, mut call } in rivals {
            if is_right(&mut call)? {
                calls.push(call);
                names.push((name, converted));
            } else {
                println!("cuSPARSE's {name} is left out once, because its result is not core's.");
            }
        }
        let times = self.race(&mut calls)?;
        let rivals = names
            .iter()
            .zip(&times)
            .skip(1)
            .map(|(&(name, converted), &time)| (name, converted, time));
        let (size, entries) = (a.shape().0, a.values().len());
        let bytes = 12 * entries + 4 * (size + 1) + 8 * (size + a.shape().1) * columns;
        Ok(Row { entries, bytes, setup, time: times[0], rivals: rivals.collect() })
    }

    /// The time of one run of each call.
    fn race(&self, calls: &mut [Call<'_>]) -> Result<Vec<Duration>, Error> {
        let batch = |call: &mut Call<'_>, runs: u32| {
            let start = self.device.stream().record()?;
            (0..runs).for_each(|_| call());
            Ok::<_, Error>(self.device.stream().record()?.duration_since(&start)? / runs)
        };
        // A batch lasts about 4 ms. The run that finds that out also warms up.
        let mut timed = Vec::new();
        for call in calls {
            let runs = (4e-3 / batch(call, 1)?.as_secs_f64()).clamp(1.0, 200.0) as u32;
            timed.push((call, runs, Vec::new()));
        }
        for _ in 0..self.rounds {
            for (call, runs, times) in &mut timed {
                times.push(batch(call, *runs)?);
            }
        }
        Ok(timed
            .into_iter()
            .map(|(_, _, mut times)| *times.select_nth_unstable(self.rounds / 2).1)
            .collect())
    }
}

/// `A B` in this `layout`, with a thread for each column.
fn columns_times(a: &Matrix, b: &host::DenseVec<f64>, layout: &DensePattern) -> Vec<f64> {
    let size = a.shape().0;
    let column = |col| {
        let (x, mut y): (Vec<_>, _) =
            ((0..a.shape().1).filter_map(|row| b.get(row, col)).collect(), vec![0.0; size]);
        host::spmv(Operation::None, 1.0, a, &x, 0.0, &mut y).map(|()| y).unwrap()
    };
    let columns: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..COLUMNS).map(|col| scope.spawn(move || column(col))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    host::Pattern::positions(layout).map(|at| columns[at.col][at.row]).collect()
}
