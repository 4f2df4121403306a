//! Every program that can be compiled, and the types that it can be compiled for.

use std::fmt;

use crate::host::descriptor::DataType;

/// The threads of a block, in every kernel.
pub const THREADS: usize = 128;
/// The most entries in a tile of the adaptive kernels.
pub const TILE: usize = 1024;
/// The entries that each lane takes in a run of the COO kernels.
pub(crate) const STEPS: usize = 8;
/// The columns of a dense result that one thread of the row-split kernel sums.
pub(crate) const SPLIT_COLUMNS: usize = 4;
/// The columns of a dense result that one block of the Blocked-ELL kernel takes.
pub(crate) const BLOCK_COLUMNS: usize = 16;
/// The warps that share a dot product, at most. They are enough to fill a large device.
pub(crate) const MOST_WARPS: usize = 4096;
/// The coefficients that a solver keeps on the device: those of a few iterations.
pub(crate) const REGISTERS: usize = 2048;
/// The instructions for those coefficients that one launch takes.
pub(crate) const PROGRAM: usize = 48;

macro_rules! source {
    ($($file:expr),*) => {
        concat!($("#line 1 \"", $file, "\"\n", include_str!(concat!("../../kernels/", $file))),*)
    };
}

const PRELUDE: &str = source!("vendor.cuh", "value.cuh", "arrays.cuh", "lanes.cuh");

macro_rules! programs {
    ($($variant:ident = $name:literal $(with $header:literal)?, $indexed:literal;)+) => {
        /// One source file: the kernels that a plan needs together.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Program {
            $($variant,)+
        }

        impl Program {
            const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its name, its source after the prelude, and whether it reads offsets or indices.
            const fn definition(self) -> (&'static str, &'static str, bool) {
                match self {
                    $(Self::$variant => {
                        ($name, source!($($header,)? concat!($name, ".cu")), $indexed)
                    })+
                }
            }
        }
    };
}

programs! {
    Banded = "banded", false;
    Convert = "convert", true;
    Elementwise = "elementwise", true;
    Recurrence = "recurrence", false;
    Sddmm = "sddmm", true;
    Segmented = "segmented", true;
    Solve = "solve", true;
    Spgemm = "spgemm", true;
    SpmmAdaptive = "spmm_adaptive" with "tiles.cuh", true;
    SpmmAtomic = "spmm_atomic", true;
    SpmmBlocked = "spmm_blocked" with "blocks.cuh", true;
    SpmmRows = "spmm_rows", true;
    SpmvAdaptive = "spmv_adaptive" with "tiles.cuh", true;
    SpmvBlocked = "spmv_blocked" with "blocks.cuh", true;
    SpmvEll = "spmv_ell", true;
    SpmvStream = "spmv_stream", true;
    Vector = "vector", false;
}

/// The widths of a plan's offsets and indices on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Widths {
    /// 32 bits each.
    Narrow,
    /// 64-bit offsets and 32-bit indices.
    WideOffsets,
    /// 64 bits each.
    Wide,
}

impl Widths {
    /// Every pair of widths.
    pub const ALL: [Self; 3] = [Self::Narrow, Self::WideOffsets, Self::Wide];

    /// The narrowest that hold these numbers, and leave all ones free for padding.
    pub(crate) fn holding(offset: usize, index: usize) -> Self {
        let fits = |number: usize| number < u32::MAX as usize;
        match (fits(offset), fits(index)) {
            (true, true) => Self::Narrow,
            (false, true) => Self::WideOffsets,
            (_, false) => Self::Wide,
        }
    }

    pub(crate) fn offset_bits(self) -> u32 {
        if self == Self::Narrow { 32 } else { 64 }
    }

    pub(crate) fn index_bits(self) -> u32 {
        if self == Self::Wide { 64 } else { 32 }
    }
}

/// A program for one value type and one pair of widths: what is compiled and cached as a whole.
///
/// It displays like `spmv_adaptive-f64_r-o32-i32`. Which kernels there are, and their names, may
/// change with any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    program: Program,
    data_type: DataType,
    widths: Widths,
}

impl Kernel {
    /// Every kernel that a plan can ask for.
    pub fn all() -> impl Iterator<Item = Self> {
        let types = [DataType::F32, DataType::F64, DataType::ComplexF32, DataType::ComplexF64];
        Program::ALL.iter().flat_map(move |&program| {
            let widths = &Widths::ALL[..if program.definition().2 { 3 } else { 1 }];
            types.into_iter().flat_map(move |data_type| {
                widths.iter().map(move |&widths| Self { program, data_type, widths })
            })
        })
    }

    /// The name of its source file, such as `spmv_adaptive`.
    pub fn name(&self) -> &'static str {
        self.program.definition().0
    }

    /// The type of its values.
    pub fn data_type(&self) -> DataType {
        self.data_type
    }

    /// The bits of its offsets.
    pub fn offset_bits(&self) -> u32 {
        self.widths.offset_bits()
    }

    /// The bits of its indices.
    pub fn index_bits(&self) -> u32 {
        self.widths.index_bits()
    }

    pub(crate) fn new(program: Program, data_type: DataType, widths: Widths) -> Self {
        Self { program, data_type, widths }
    }

    /// A program that reads no offsets or indices exists in one pair of widths.
    pub(crate) fn without_indices(program: Program, data_type: DataType) -> Self {
        Self::new(program, data_type, Widths::Narrow)
    }

    /// The banded solvers know a singular system by a difference that is exactly zero, as on the
    /// CPU. A fused multiplication would leave its rounding there.
    pub(super) fn may_fuse(&self) -> bool {
        self.program != Program::Banded
    }

    /// The whole text that the compiler is given.
    pub(super) fn source(&self, warp: usize) -> String {
        let single = matches!(self.data_type, DataType::F32 | DataType::ComplexF32);
        let complex = matches!(self.data_type, DataType::ComplexF32 | DataType::ComplexF64);
        let (real, complex) = (if single { "float" } else { "double" }, u8::from(complex));
        let (offset, index) = (self.offset_bits(), self.index_bits());
        format!(
            "#define REAL {real}\n#define COMPLEX {complex}\n\
             #define OFFSET u{offset}\n#define INDEX u{index}\n\
             #define WARP {warp}\n#define THREADS {THREADS}\n\
             #define TILE {TILE}\n#define STEPS {STEPS}\n\
             #define SPLIT_COLUMNS {SPLIT_COLUMNS}\n#define BLOCK_COLUMNS {BLOCK_COLUMNS}\n\
             #define SLOT {MOST_WARPS}\n#define REGISTERS {REGISTERS}\n#define PROGRAM {PROGRAM}\n\
             {PRELUDE}{}",
            self.program.definition().1
        )
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (offset, index) = (self.offset_bits(), self.index_bits());
        write!(f, "{}-{}-o{offset}-i{index}", self.name(), self.data_type)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_leave_room_for_padding() {
        let most = u32::MAX as usize - 1;
        assert_eq!(Widths::holding(most, most), Widths::Narrow);
        assert_eq!(Widths::holding(most + 1, most), Widths::WideOffsets);
        assert_eq!(Widths::holding(0, most + 1), Widths::Wide);
    }
}
