//! `sparsely add`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::{Complex, Scalar, WriteOptions, algebra};

use crate::compute::{Whole, check_overflow, parse_scalar, scalar};
use crate::failure::Failure;
use crate::input::{Context, Operand, ReadFlags, open_operands};

/// Adds two matrices: C = alpha A + beta B, which has an entry wherever either has one
#[derive(Args)]
#[command(after_help = "Examples:\n  sparsely add K.mtx M.mtx --beta 0.01 -o step.mtx\n  \
    sparsely add A.mtx B.mtx --beta -1 | sparsely info -")]
pub struct Add {
    /// The first matrix
    a: PathBuf,
    /// The second, of the same shape
    b: PathBuf,
    /// The factor of A, such as 2 or 1+2i
    #[arg(long, default_value = "1", value_parser = parse_scalar, allow_hyphen_values = true)]
    alpha: Complex<f64>,
    /// The factor of B
    #[arg(long, default_value = "1", value_parser = parse_scalar, allow_hyphen_values = true)]
    beta: Complex<f64>,
    /// Where the result goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
}

impl Add {
    pub fn run(self) -> Result<(), Failure> {
        WriteOptions::new().check_path(&self.output)?;
        let (context, operands) = open_operands(&self.read, &[("A", &self.a), ("B", &self.b)])?;
        if operands.iter().any(Operand::is_complex) || self.alpha.im != 0.0 || self.beta.im != 0.0 {
            self.compute::<Complex<f64>>(&context, operands)
        } else {
            self.compute::<f64>(&context, operands)
        }
    }

    fn compute<T: Scalar>(
        &self,
        context: &Context,
        operands: Vec<Operand<'_>>,
    ) -> Result<(), Failure> {
        let (alpha, beta) = (scalar::<T>("--alpha", self.alpha)?, scalar("--beta", self.beta)?);
        let [a, b]: [_; 2] = operands.try_into().ok().expect("each operand is opened");
        let (a, b): (Whole<T>, Whole<T>) = (a.load()?, b.load()?);
        let c: Whole<T> = context.settings.evaluate(&algebra::sum(alpha, &a, beta, &b)?)?;
        check_overflow(&c, &[a.values(), b.values(), &[alpha, beta]])?;
        Ok(context.save(&self.output, &c, WriteOptions::new())?)
    }
}
