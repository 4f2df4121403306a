//! `--format`, `--alg` and `--blockdim`: how the sparse operand is stored, and what works on it.

use std::fmt::Display;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sparsely_std::descriptor::Direction;
use sparsely_std::{AnyPattern, Block, Conversion, CsrVec, Error, Index, Layout, Matrix, Scalar};
use sparsely_std::{Settings, SparseVec};

use crate::failure::Failure;

#[derive(Args, Clone)]
#[command(next_help_heading = "Computing")]
pub struct StorageFlags {
    /// The format that A is stored in [default: csr, or the one that --alg is for]
    #[arg(long, value_parser = layouts())]
    format: Option<Layout>,
    /// The algorithm, by its rocSPARSE string, such as csradaptive
    #[arg(long)]
    alg: Option<String>,
    /// The size of a block of bell; a shape that it does not divide is padded
    #[arg(long, value_name = "N", default_value = "2", value_parser = parse_block)]
    blockdim: Block,
}

pub fn layouts() -> impl TypedValueParser<Value = Layout> {
    let names = Layout::ALL.iter().map(|layout| layout.as_str());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Layout>())
}

pub fn parse_block(text: &str) -> Result<Block, String> {
    let dim = text.parse::<usize>().map_err(|error| error.to_string())?;
    Block::new(dim, Direction::Row).map_err(|error| error.to_string())
}

impl StorageFlags {
    /// Whether the user chose a format or an algorithm.
    pub fn is_chosen(&self) -> bool {
        self.format.is_some() || self.alg.is_some()
    }

    /// The algorithm among `all`, the first of which is the default, and a format that `suits` it.
    pub fn choose<A: Copy + Display>(
        &self,
        all: &[A],
        suits: impl Fn(A, Layout) -> Result<(), Error>,
    ) -> Result<(A, Layout), Failure> {
        let names: Vec<_> = all.iter().map(A::to_string).collect();
        let position =
            self.alg.as_ref().map_or(Some(0), |alg| names.iter().position(|name| name == alg));
        let Some(&algorithm) = position.and_then(|position| all.get(position)) else {
            return Err(Failure::Usage(format!("--alg must be one of: {}", names.join(", "))));
        };
        let mut layouts = [Layout::Csr].iter().chain(Layout::ALL).copied();
        let suited = || layouts.find(|&layout| suits(algorithm, layout).is_ok());
        let layout = self.format.or_else(suited).unwrap_or_default();
        suits(algorithm, layout).map_err(|error| Failure::Usage(error.to_string()))?;
        Ok((algorithm, layout))
    }

    /// `a` in `layout`.
    pub fn store<T: Scalar, I: Index, O: Index>(
        &self,
        a: CsrVec<T, I, O>,
        layout: Layout,
        settings: &Settings,
    ) -> Result<SparseVec<T, I, O>, Error> {
        if layout == Layout::Csr {
            let (pattern, values) = a.into_parts();
            return Matrix::new(AnyPattern::Csr(pattern), values);
        }
        let conversion = Conversion::new().memory_budget(settings.get_max_memory());
        conversion.block(self.blockdim).convert_to(layout, &a)
    }
}
