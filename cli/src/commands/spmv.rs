//! `sparsely spmv`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::descriptor::Order;
use sparsely_std::{Complex, Dense, DensePattern, DenseVec, Scalar, Settings};

use crate::compute::{
    Computation, Offload, OperationFlags, Stored, Widths, any_width, parse_scalar, scalar,
};
use crate::failure::Failure;
use crate::input::{Context, Operand};
use crate::terminal::Printable;

/// Multiplies a matrix by a vector: y = alpha op(A) x + beta y
#[derive(Args)]
#[command(after_help = "Examples:\n  sparsely spmv matrix.mtx.gz\n  \
    sparsely spmv A.mtx --x x.mtx --transposeA T --alpha -2 -o y.mtx")]
pub struct Spmv {
    /// The matrix
    a: PathBuf,
    /// The vector x, as one row or one column [default: ones]
    #[arg(long)]
    x: Option<PathBuf>,
    /// The vector y [default: zeros]
    #[arg(long)]
    y: Option<PathBuf>,
    /// The factor of the product, such as 2 or 1+2i
    #[arg(long, default_value = "1", value_parser = parse_scalar, allow_hyphen_values = true)]
    alpha: Complex<f64>,
    /// The factor of y [default: 1 with --y, and otherwise 0]
    #[arg(long, value_parser = parse_scalar, allow_hyphen_values = true)]
    beta: Option<Complex<f64>>,
    /// Multiply on the CPU while reading A, in memory that does not grow with its entries
    #[arg(long, conflicts_with_all = ["format", "alg", "blockdim", "lean"])]
    stream: bool,
    #[command(flatten)]
    flags: OperationFlags,
}

impl Spmv {
    pub fn run(self) -> Result<(), Failure> {
        if self.stream && self.flags.compute.backend.names_a_gpu() {
            return Err(Failure::Usage("--stream runs only on the cpu back end".into()));
        }
        if self.y.is_none() && self.beta.is_some_and(|beta| beta != Complex::ZERO) {
            return Err(Failure::Usage("--beta is the factor of y, so it needs --y".into()));
        }
        let paths = [("A", Some(&*self.a)), ("x", self.x.as_deref()), ("y", self.y.as_deref())];
        let (context, [a, x, y]) = self.flags.open_given(paths)?;
        let a = a.expect("A is always given");
        let beta = self.beta.unwrap_or(if y.is_some() { 1.0 } else { 0.0 }.into());

        let any_complex =
            [Some(&a), x.as_ref(), y.as_ref()].into_iter().flatten().any(Operand::is_complex);
        let precision =
            self.flags.compute.precision(any_complex || self.alpha.im != 0.0 || beta.im != 0.0);
        Product { command: &self, context: &context, a, x, y, beta }.run_as(precision)
    }
}

struct Product<'a> {
    command: &'a Spmv,
    context: &'a Context,
    a: Operand<'a>,
    x: Option<Operand<'a>>,
    y: Option<Operand<'a>>,
    beta: Complex<f64>,
}

impl Computation for Product<'_> {
    fn compute<T: Scalar>(self) -> Result<(), Failure> {
        let Self { command: command @ Spmv { flags, .. }, context, .. } = self;
        let (alpha, beta) = (scalar::<T>("--alpha", command.alpha)?, scalar("--beta", self.beta)?);
        let (options, format) = flags.storage.spmv_options(flags.compute.operation)?;
        let (rows, cols) = self.a.header().shape();
        let settings = &context.settings;
        let (x_len, y_len) = options.vector_lengths((rows as usize, cols as usize));
        let vectors = || {
            let x = vector(self.x, x_len, T::ONE, settings)?;
            Ok::<_, Failure>((x, vector(self.y, y_len, T::ZERO, settings)?))
        };
        let not_finite = |values: &[T]| values.iter().copied().find(|value| !value.is_finite());
        let (x, y, bad_input);
        if command.stream {
            let mut result;
            (x, result) = vectors()?;
            let operation = flags.compute.operation;
            self.a.read(|reader| reader.spmv(operation, alpha, &x, beta, &mut result))?;
            // The reader has made sure that an overflow is not the cause.
            (bad_input, y) = (not_finite(&result), result);
        } else {
            let device = flags.compute.backend.open(0, settings)?;
            let widths = Widths::of(&self.a.header());
            let a = flags.storage.store(Stored::load_csr(self.a, widths)?, format, settings)?;
            let mut result;
            (x, result) = vectors()?;
            let in_y = not_finite(&result).filter(|_| beta != T::ZERO);
            if let Some(device) = &device {
                Offload::once(device).spmv(options, (alpha, &a, &x), (beta, &mut result))?;
            } else {
                any_width!(&a, a => settings.spmv(options, alpha, a, &x, beta, &mut result))?;
            }
            (bad_input, y) =
                (not_finite(&result).and_then(|_| in_y.or(not_finite(a.values()))), result);
        }
        let y = Dense::new(DensePattern::new((y.len(), 1), Order::Column)?, y)?;
        flags.save_dense(context, &y, &[bad_input.as_slice(), &x, &[alpha, beta]])
    }
}

/// The `len` elements of a file with one row or one column, or else of `fill`.
fn vector<T: Scalar>(
    file: Option<Operand<'_>>,
    len: usize,
    fill: T,
    settings: &Settings,
) -> Result<Vec<T>, Failure> {
    let Some(file) = file else {
        let mut filled = settings.zeros(len)?;
        filled.fill(fill);
        return Ok(filled);
    };
    let (rows, cols) = file.header().shape();
    if ![(rows, cols), (cols, rows)].contains(&(len as u64, 1)) {
        let name = Printable::path(file.name);
        return Err(Failure::Operation(format!(
            "{name} is {rows} x {cols}, but the product needs a vector of {len}"
        )));
    }
    Ok(file.load::<DenseVec<T>>()?.into_parts().1)
}
