//! What can be wrong with the arguments of a call.

/// It is a number, so that firmware links the words only if it asks for a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Misuse {
    NullArgument,
    NullArray,
    Misaligned,
    TooLong,
    Overlap,
    Reserved,
    Base,
    Operation,
    MatrixType,
    FillMode,
    DiagType,
    ValueType,
    IndexType,
    Flags,
    MatrixTypesDiffer,
    ParserTypeDiffers,
    NoParser,
    Finished,
    Receiving,
    Sign,
    Tolerance,
    Preconditioner,
    // From here on, the call makes sense but is not supported.
    ValueTypeNotBuilt,
    IndexTypeNotBuilt,
    NotTriangular,
    NotHermitian,
    NotGeneral,
    NotLower,
    UnitDiagonal,
    Restart,
}

impl Misuse {
    pub const fn is_unsupported(self) -> bool {
        self as u32 >= Self::ValueTypeNotBuilt as u32
    }

    pub const fn message(self) -> &'static str {
        match self {
            Self::NullArgument => "a required argument is NULL",
            Self::NullArray => "an array or a scalar is NULL",
            Self::Misaligned => "an array or a scalar is not aligned for its type",
            Self::TooLong => "an array is longer than memory",
            Self::Overlap => "an array that is written overlaps another",
            Self::Reserved => "the reserved words of a structure are not zero",
            Self::Base => "the base is not 0 or 1",
            Self::Operation => "the operation is not a sparsely_operation",
            Self::MatrixType => "the matrix type is not a sparsely_matrix_type",
            Self::FillMode => "the fill mode is not a sparsely_fill_mode",
            Self::DiagType => "the diagonal type is not a sparsely_diag_type",
            Self::ValueType => "the value type is not F32, F64, C32 or C64",
            Self::IndexType => "an offset or index type is not U16, I32 or I64",
            Self::Flags => "the flags are not a sum of those that apply",
            Self::MatrixTypesDiffer => "the two matrices differ in value type or index type",
            Self::ParserTypeDiffers => "the parser and the matrix differ in value type",
            Self::NoParser => "the parser has not been initialised",
            Self::Finished => "the file has been finished",
            Self::Receiving => {
                "the parser is receiving from a link, so it cannot be fed or finished"
            }
            Self::Sign => "an element of `is_negative` is not 0 or 1",
            Self::Tolerance => {
                "a tolerance or an amount of regularisation is negative or not finite"
            }
            Self::Preconditioner => "the preconditioner was not made, or has another value type",
            Self::ValueTypeNotBuilt => "the library was built without this value type",
            Self::IndexTypeNotBuilt => "the library does not have these offset and index types",
            Self::NotTriangular => "a solve needs a general or a triangular matrix",
            Self::NotHermitian => "LDLT needs a Hermitian matrix, or a symmetric one that is real",
            Self::NotGeneral => "ILU0 needs a general matrix",
            Self::NotLower => "IC0 needs the lower triangle of a symmetric or Hermitian matrix",
            Self::UnitDiagonal => "this needs the stored diagonal, and not a unit one",
            Self::Restart => "GMRES restarts after 64 iterations at most",
        }
    }
}
