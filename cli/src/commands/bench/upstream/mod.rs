//! rocsparse-bench's command line: its functions, flags, columns and sweeps.

mod case;
mod conversions;
mod flags;
mod function;
mod products;
mod row;
mod solves;
mod spgemm;
mod sweep;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::Parser;
use serde_json::Value as Json;
use sparsely_std::{Complex, Scalar, SparseFormat};

use self::case::Case;
use self::flags::Flags;
use self::function::Routine;
use self::row::Row;
use self::sweep::Sweep;
use crate::compute::Precision;
use crate::failure::Failure;
use crate::input::{Context, ReadFlags};

/// Runs the `words` that follow `bench`. Every case is parsed before the first one runs.
pub fn run(words: &[OsString]) -> Result<(), Failure> {
    let texts: Vec<String> = words.iter().map(|word| word.to_string_lossy().into()).collect();
    if let Some(sweep) = Sweep::parse(&texts)? {
        let cases: Vec<_> = sweep.cases().into_iter().map(Flags::parse_from).collect();
        return sweep.run(&texts, |number| measure(&cases[number]));
    }
    let flags = Flags::parse_from(words);
    let row = measure(&flags)?;
    if flags.json {
        let mut report = row.measurement.to_json();
        for (name, text) in row.columns {
            report[name] = text.parse().map_or(Json::String(text), Json::Number);
        }
        return Ok(writeln!(io::stdout(), "{report}")?);
    }
    Ok(writeln!(io::stdout(), "{}", row.lines().join("\n"))?)
}

fn measure(flags: &Flags) -> Result<Row, Failure> {
    let row = match flags.precision {
        Precision::S => measure_as::<f32>(flags),
        Precision::D => measure_as::<f64>(flags),
        Precision::C => measure_as::<Complex<f32>>(flags),
        Precision::Z => measure_as::<Complex<f64>>(flags),
    }?;
    let (init, path) = flags.source();
    let name = path.as_deref().and_then(Path::file_stem).map(|name| name.to_string_lossy());
    let msec = row.msec;
    Ok((row.real("msec", msec).with("iter", flags.iters))
        .with("verified", if flags.verify == 1 { "yes" } else { "no" })
        .with("function", flags.function.name)
        .with("import", name.unwrap_or(init.as_str().into())))
}

fn measure_as<T: Scalar>(flags: &Flags) -> Result<Row, Failure> {
    let context = Context::new(&ReadFlags::with_threads(flags.threads))?;
    let device = flags.backend.open(flags.device, &context.settings)?;
    let (case, chosen) = (Case::<T>::new(flags, &context, device.as_ref())?, &flags.descriptors);
    match flags.function.routine {
        Routine::Spmv(format) => case.spmv(format),
        Routine::Spmm(format) => case.spmm(format, [1; 3]),
        Routine::SpmmBatched(format) => {
            case.spmm(format, [chosen.batch_count_a, chosen.batch_count_b, chosen.batch_count_c])
        }
        Routine::Spsv(format) => case.solve(format, None),
        Routine::Spsm(format) => case.solve(format, Some(flags.k)),
        Routine::Spgemm => case.spgemm(false),
        Routine::SpgemmReuse => case.spgemm(true),
        Routine::Sddmm => case.sddmm(),
        Routine::ToDense(format) => case.sparse_to_dense(format),
        Routine::ToSparse(format) => case.dense_to_sparse(format),
        Routine::CsrToCsc => case.convert(SparseFormat::Csc),
        Routine::CsrToHyb => case.convert(SparseFormat::Hyb),
        Routine::Gtsv => case.gtsv(),
        Routine::Gpsv => case.gpsv(),
    }
}
