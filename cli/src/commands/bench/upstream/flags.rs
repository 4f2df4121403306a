//! rocsparse-bench's flags, with its defaults. As there, a function reads only those it needs.

use std::path::PathBuf;
use std::str::FromStr;

use clap::{Parser, ValueEnum, value_parser};
use sparsely_std::descriptor::*;

use super::function::Function;
use crate::compute::{
    BackendFlag, Precision, Widths, parse_diag_type, parse_fill_mode, parse_operation,
};

/// Runs a rocsparse-bench command line
///
/// An option may have several values. `--bench-x` before one makes it the x axis of a sweep over
/// all combinations, which `--bench-n RUNS` repeats and `--bench-o FILE` (a.json) records;
/// `--bench-std` prints the rows too, and `--bench-no-rawdata` keeps them out of the file.
#[derive(Parser)]
#[command(name = "sparsely bench", bin_name = "sparsely bench", no_binary_name = true)]
#[command(allow_negative_numbers = true, args_override_self = true)]
#[command(after_help = "Examples:\n  sparsely bench -f csrmv --dimx 500 --dimy 500 -r d -v 1\n  \
    sparsely bench -f csrmm --bench-x -n 4 8 16 -r s d --bench-o spmm.json")]
pub struct Flags {
    /// The function, such as csrmv
    #[arg(short, long, default_value = "axpyi")]
    pub function: Function,
    /// The type of the values
    #[arg(short = 'r', long, value_enum, default_value = "s")]
    pub precision: Precision,
    /// The types of offsets and indices
    #[arg(long, value_enum, default_value = "s")]
    indextype: IndexTypes,
    /// With 1, compare the result with that of the plain kernel
    #[arg(short, long, default_value_t = 0, value_parser = value_parser!(u8).range(0..=1))]
    pub verify: u8,
    /// The number of timed calls
    #[arg(short, long, default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    pub iters: u32,
    #[command(flatten)]
    pub backend: BackendFlag,
    /// The number of the GPU
    #[arg(short, long, default_value_t = 0)]
    pub device: usize,
    /// The number of threads; 0 is one for each core
    #[arg(long)]
    pub threads: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,

    /// The rows
    #[arg(short = 'm', long = "sizem", default_value_t = 128, help_heading = "Matrix")]
    pub m: usize,
    /// The columns
    #[arg(short = 'n', long = "sizen", default_value_t = 128, help_heading = "Matrix")]
    pub n: usize,
    /// The inner size of a product, or the number of right-hand sides
    #[arg(short = 'k', long = "sizek", default_value_t = 128, help_heading = "Matrix")]
    pub k: usize,
    /// A file of any kind
    #[arg(long, help_heading = "Matrix")]
    pub file: Option<PathBuf>,
    /// A .bin file
    #[arg(long, value_name = "FILE", help_heading = "Matrix")]
    pub rocsparseio: Option<PathBuf>,
    /// A .csr file
    #[arg(long, value_name = "FILE", help_heading = "Matrix")]
    pub rocalution: Option<PathBuf>,
    /// A .mtx file
    #[arg(long, value_name = "FILE", help_heading = "Matrix")]
    pub mtx: Option<PathBuf>,
    /// Where those files are
    #[arg(long, value_name = "FOLDER", help_heading = "Matrix")]
    pub matrices_dir: Option<PathBuf>,
    /// The grid of a Laplacian along x
    #[arg(long, default_value_t = 0, help_heading = "Matrix")]
    pub dimx: usize,
    /// The grid along y
    #[arg(long, default_value_t = 0, help_heading = "Matrix")]
    pub dimy: usize,
    /// The grid along z, for L3D
    #[arg(long, default_value_t = 0, help_heading = "Matrix")]
    pub dimz: usize,

    #[command(flatten)]
    pub descriptors: Descriptors,
    #[command(flatten)]
    _unread: Unread,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Operation", rename_all = "verbatim")]
pub struct Descriptors {
    /// The factor of the product
    #[arg(long, default_value_t = 1.0)]
    pub alpha: f64,
    /// The factor of what is added to it
    #[arg(long, default_value_t = 0.0)]
    pub beta: f64,
    /// N, T or C
    #[arg(long = "transposeA", default_value = "N", value_parser = parse_operation)]
    pub operation_a: Operation,
    /// N, T or C
    #[arg(long = "transposeB", default_value = "N", value_parser = parse_operation)]
    pub operation_b: Operation,
    /// 0 or 1
    #[arg(long = "indexbaseA", default_value = "0", value_parser = numbered::<IndexBase>)]
    pub base_a: IndexBase,
    /// 0 or 1
    #[arg(long = "indexbaseB", default_value = "0", value_parser = numbered::<IndexBase>)]
    pub base_b: IndexBase,
    /// 0 or 1
    #[arg(long = "indexbaseC", default_value = "0", value_parser = numbered::<IndexBase>)]
    pub base_c: IndexBase,
    /// 0 or 1
    #[arg(long = "indexbaseD", default_value = "0", value_parser = numbered::<IndexBase>)]
    pub base_d: IndexBase,
    /// 0 numeric, 1 symbolic
    #[arg(long, default_value = "0", value_parser = parse_action)]
    pub action: Action,
    /// 0 auto, 1 user, 2 max
    #[arg(long, default_value = "0", value_parser = numbered::<HybPartition>)]
    pub hybpart: HybPartition,
    /// The width of the user's partition
    #[arg(long, default_value_t = 0)]
    pub hybellwidth: usize,
    /// 0 general, 1 symmetric, 2 hermitian, 3 triangular
    #[arg(long, default_value = "0", value_parser = numbered::<MatrixType>)]
    pub matrix_type: MatrixType,
    /// N non-unit, U unit
    #[arg(long, default_value = "N", value_parser = parse_diag_type)]
    pub diag: DiagType,
    /// L lower, U upper
    #[arg(long, default_value = "L", value_parser = parse_fill_mode)]
    pub uplo: FillMode,
    /// 0 sorted, 1 unsorted
    #[arg(long, default_value = "0", value_parser = numbered::<StorageMode>)]
    pub storage: StorageMode,
    /// R reuse, F force
    #[arg(long, default_value = "R", value_parser = lettered(["R", "F"], AnalysisPolicy::ALL))]
    pub apolicy: AnalysisPolicy,
    /// Within a block: 0 row, 1 column
    #[arg(long, default_value = "0", value_parser = numbered::<Direction>)]
    pub direction: Direction,
    /// Of dense matrices: 0 row, 1 column
    #[arg(long, default_value = "1", value_parser = numbered::<Order>)]
    pub order: Order,
    /// That of B alone
    #[arg(long = "orderB", value_parser = numbered::<Order>)]
    pub order_b: Option<Order>,
    /// That of C alone
    #[arg(long = "orderC", value_parser = numbered::<Order>)]
    pub order_c: Option<Order>,
    /// For sddmm: 0 coo, 1 coo AoS, 2 csr, 3 csc, 4 ell
    #[arg(long, alias = "formatA", default_value = "0", value_parser = numbered::<Format>)]
    pub format: Format,
    /// The size of a block
    #[arg(long, default_value_t = 2)]
    pub blockdim: usize,
    /// The least leading dimension of a converted dense matrix
    #[arg(long, default_value_t = 128)]
    pub denseld: usize,
    /// The number of banded systems
    #[arg(long, default_value_t = 128)]
    pub batch_count: usize,
    /// The distance between their rows, if that is more than their number
    #[arg(long, default_value_t = 128)]
    pub batch_stride: usize,
    /// The number of matrices A in a batched product
    #[arg(long = "batch_count_A", default_value_t = 128)]
    pub batch_count_a: usize,
    /// That of B
    #[arg(long = "batch_count_B", default_value_t = 128)]
    pub batch_count_b: usize,
    /// That of C
    #[arg(long = "batch_count_C", default_value_t = 128)]
    pub batch_count_c: usize,
    /// 0 default, 1 thomas, 2 LU, 3 QR
    #[arg(long, default_value = "0", value_parser = numbered::<GtsvInterleavedAlgorithm>)]
    pub gtsv_interleaved_alg: GtsvInterleavedAlgorithm,
    /// By number or by string
    #[arg(long, default_value = "0", value_parser = numbered::<SpmvAlgorithm>)]
    pub spmv_alg: SpmvAlgorithm,
    /// By number or by string
    #[arg(long, default_value = "0", value_parser = numbered::<SpmmAlgorithm>)]
    pub spmm_alg: SpmmAlgorithm,
    /// 0, the only one
    #[arg(long, default_value = "0", value_parser = numbered::<SddmmAlgorithm>)]
    sddmm_alg: SddmmAlgorithm,
}

/// The flags of functions that are not here, which a script may pass to every function.
#[derive(clap::Args)]
#[command(rename_all = "verbatim")]
struct Unread {
    #[arg(short = 'z', long, hide = true)]
    sizennz: Option<u64>,
    #[arg(long = "row-blockdimA", hide = true)]
    #[arg(aliases = ["col-blockdimA", "row-blockdimB", "col-blockdimB", "itilu0_alg", "formatB"])]
    integer: Option<u64>,
    #[arg(long, alias = "percentage", hide = true)]
    threshold: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum IndexTypes {
    /// 32 bits
    S,
    /// 64 bits
    D,
    /// 64-bit offsets and 32-bit indices
    M,
}

fn numbered<D: TryFrom<i32> + FromStr>(text: &str) -> Result<D, &'static str> {
    let by_number = text.parse::<i32>().ok().and_then(|number| number.try_into().ok());
    by_number.or_else(|| text.parse().ok()).ok_or("no choice has that number")
}

fn lettered<D: Copy>(
    letters: [&'static str; 2],
    all: &'static [D],
) -> impl Fn(&str) -> Result<D, String> + Clone {
    move |text| {
        let chosen = letters.iter().zip(all).find(|(letter, _)| letter.eq_ignore_ascii_case(text));
        chosen.map(|(_, &choice)| choice).ok_or(format!("it must be {}", letters.join(" or ")))
    }
}

/// The flag's numbers are the reverse of the descriptor's.
fn parse_action(text: &str) -> Result<Action, String> {
    lettered(["0", "1"], &[Action::Numeric, Action::Symbolic])(text)
}

impl Flags {
    pub fn widths(&self) -> Widths {
        match self.indextype {
            IndexTypes::S => Widths::Narrow,
            IndexTypes::M => Widths::WideOffsets,
            IndexTypes::D => Widths::Wide,
        }
    }

    /// The source of the matrix, by upstream's priority, and its file if it has one.
    pub fn source(&self) -> (MatrixInit, Option<PathBuf>) {
        let file = |init, path: &Option<PathBuf>| {
            let folder = self.matrices_dir.clone().unwrap_or_default();
            path.as_ref().map(|path| (init, Some(folder.join(path))))
        };
        let grid = if self.dimz > 0 { MatrixInit::Laplace3d } else { MatrixInit::Laplace2d };
        (file(MatrixInit::FileMtx, &self.file))
            .or(file(MatrixInit::FileRocsparseio, &self.rocsparseio))
            .or(file(MatrixInit::FileRocalution, &self.rocalution))
            .or((self.dimx > 0 && self.dimy > 0).then_some((grid, None)))
            .or(file(MatrixInit::FileMtx, &self.mtx))
            .unwrap_or((MatrixInit::Random, None))
    }
}
