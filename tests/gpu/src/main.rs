//! Checks and times the first GPU that it finds. It is the program of the bundle.

use std::process::ExitCode;
use std::time::Instant;

use sparsely_gpu::host::descriptor::Operation;
use sparsely_gpu::host::{self, Executor, Report, Settings, SparseMatrix};
use sparsely_gpu::internal::Widths;
use sparsely_gpu::{Compiler, Config, Device, Error, Kernel};
use sparsely_gpu_check::{OPERATIONS, TYPES, bench, large};
use sparsely_suite::vectors;

const USAGE: &str = "usage: gpu-check COMMAND
  probe              names the device and its compiler, and checks one product
  suite [N]          the property suite for every type, on one in N of its cases
  bench [N]          times the kernels, on generated matrices shrunk N times along each axis
  kernels FILE...    the same on these matrices
  plans FILE...      times the making of an SpMV plan
  solvers FILE...    times the solvers
  compile ARCH...    fills the kernel cache
  load               loads every kernel onto the device";

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let settings = Settings::new().report_to(|report| match report {
        Report::Warning(warning) => eprintln!("{warning}"),
        Report::Diagnostic(text) => eprintln!("{text}"),
        _ => {}
    });
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments, &Config::from_env().settings(settings)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String], config: &Config) -> Outcome {
    let (command, rest) = arguments.split_first().ok_or(USAGE)?;
    let number = || {
        rest.first().map_or(Ok(1), |text| text.parse::<std::num::NonZeroUsize>().map(usize::from))
    };
    let kernels: Vec<_> = Kernel::all().collect();
    let matrices = rest.iter().map(|file| {
        let name = file.rsplit('/').next().and_then(|name| name.split('.').next());
        Ok((name.unwrap_or(file).to_owned(), host::load(file)?))
    });
    match command.as_str() {
        "probe" => probe(&open(config)?, config),
        "kernels" => Ok(bench::kernels(&open(config)?, matrices)?),
        "plans" => Ok(bench::plans(&open(config)?, matrices)?),
        "solvers" => Ok(bench::solvers(&open(config)?, matrices)?),
        "suite" => suite(&open(config)?, number()?),
        "bench" => Ok(bench::run(&open(config)?, number()?)?),
        "compile" => rest.iter().try_for_each(|name| {
            let compiler = Compiler::new(name.parse()?, config)?;
            compiler.fill_cache(&kernels, drop)?;
            println!("{} kernels for {name}, by {}", kernels.len(), compiler.version()?);
            Ok(())
        }),
        "load" => {
            open(config)?.preload(&kernels)?;
            println!("{} kernels loaded", kernels.len());
            Ok(())
        }
        _ => Err(USAGE.into()),
    }
}

fn open(config: &Config) -> Result<Device, Error> {
    let device = Device::open_first(config)?;
    println!("{} ({})", device.info().name, device.info().architecture);
    Ok(device)
}

fn probe(device: &Device, config: &Config) -> Outcome {
    let a = SparseMatrix::from_triplets((1, 2), [(0, 0, 2.0), (0, 1, 3.0)])?;
    let (values, mut y) = (device.upload(a.values())?, device.zero_vector(1)?);
    device.spmv_plan(a.pattern(), Operation::None)?.run(1.0, &values, &values, 0.0, &mut y)?;
    assert_eq!(y.to_vec()?, [13.0]);
    println!("{}", device.info().compiler(config)?.version().unwrap_or("no compiler"));
    Ok(())
}

/// A failure panics with its case, and the other checks go on.
fn suite(device: &Device, one_in: usize) -> Outcome {
    let mut failures = 0;
    let mut attempt = |name: String, check: &(dyn Fn() + Sync)| {
        let start = Instant::now();
        let passed = std::thread::scope(|scope| scope.spawn(check).join()).is_ok();
        println!("{name}: {} in {:.1?}", if passed { "passed" } else { "FAILED" }, start.elapsed());
        failures += usize::from(!passed);
    };
    for operation in OPERATIONS {
        attempt(format!("{operation}, 4 value types by 3 index widths"), &|| {
            for (_, check) in TYPES {
                Widths::ALL.into_iter().for_each(|widths| check(operation, device, widths, one_in));
            }
        });
    }
    attempt("vectors".into(), &|| vectors::check(device));
    attempt("large matrices".into(), &|| large::check(device, 40usize.div_ceil(one_in)).unwrap());
    if failures == 0 { Ok(()) } else { Err(format!("{failures} checks failed").into()) }
}
