//! The one definition of every descriptor.

use super::{Descriptor, InvalidDescriptor, define::descriptors};

descriptors! {
    /// How many entries a random matrix gets.
    MatrixInitKind = "rocsparse_matrix_init_kind" {
        /// A density that depends on the shape.
        #[default]
        Default = 0, "default";
        /// An average row length that depends on the column count.
        TunedAverage = 1, "tunedavg";
    }

    /// Where a matrix comes from.
    MatrixInit = "rocsparse_matrix_init" {
        /// Random entries near the diagonal.
        #[default]
        Random = 0, "rand";
        /// The 9-point stencil.
        Laplace2d = 1, "L2D";
        /// The 27-point stencil.
        Laplace3d = 2, "L3D";
        /// A Matrix Market file.
        FileMtx = 3, "mtx";
        /// A rocALUTION binary file.
        FileRocalution = 4, "csr";
        /// No stored entries.
        Zero = 5, "zero";
        /// A `rocSPARSEIO` file.
        FileRocsparseio = 6, "bin";
    }

    /// The type of an offset or an index.
    IndexType = "rocsparse_indextype" {
        /// 16 bits, unsigned.
        U16 = 1, "u16";
        /// 32 bits, signed.
        #[default]
        I32 = 2, "i32";
        /// 64 bits, signed.
        I64 = 3, "i64";
    }

    /// The type of a value.
    DataType = "rocsparse_datatype" {
        /// `f32`.
        F32 = 151, "f32_r";
        /// `f64`.
        #[default]
        F64 = 152, "f64_r";
        /// `Complex<f32>`.
        ComplexF32 = 154, "f32_c";
        /// `Complex<f64>`.
        ComplexF64 = 155, "f64_c";
    }

    /// The number that the first row, column and offset have.
    IndexBase = "rocsparse_index_base" {
        /// As in C and Rust.
        #[default]
        Zero = 0, "0b";
        /// As in Fortran and Matrix Market.
        One = 1, "1b";
    }

    /// What is done to a matrix before it is used: the `op` of `op(A)`.
    Operation = "rocsparse_operation" {
        /// Nothing.
        #[default]
        None = 111, "NT";
        /// Rows become columns.
        Transpose = 112, "T";
        /// Rows become columns, and values are conjugated.
        ConjugateTranspose = 113, "CT";
    }

    /// What the stored entries say about the whole matrix.
    MatrixType = "rocsparse_matrix_type" {
        /// They are the whole matrix.
        #[default]
        General = 0, "general";
        /// One triangle stands for both.
        Symmetric = 1, "symmetric";
        /// One triangle stands for itself and, conjugated, for the other.
        Hermitian = 2, "hermitian";
        /// One triangle is the whole matrix.
        Triangular = 3, "triangular";
    }

    /// Where the diagonal of a triangular matrix comes from.
    DiagType = "rocsparse_diag_type" {
        /// It is stored.
        #[default]
        NonUnit = 0, "ND";
        /// It is all ones, whatever is stored.
        Unit = 1, "UD";
    }

    /// Which triangle is read.
    FillMode = "rocsparse_fill_mode" {
        /// The diagonal and what is below it.
        #[default]
        Lower = 0, "L";
        /// The diagonal and what is above it.
        Upper = 1, "U";
    }

    /// Whether indices are in order.
    StorageMode = "rocsparse_storage_mode" {
        /// They ascend within each row, without repeats.
        #[default]
        Sorted = 0, "sorted";
        /// They may come in any order, and repeat.
        Unsorted = 1, "unsorted";
    }

    /// What a conversion produces.
    Action = "rocsparse_action" {
        /// The pattern alone.
        Symbolic = 0, "sym";
        /// The pattern and the values.
        #[default]
        Numeric = 1, "num";
    }

    /// How wide the ELL part of a HYB matrix is.
    HybPartition = "rocsparse_hyb_partition" {
        /// The mean row length, rounded up.
        #[default]
        Auto = 0, "auto";
        /// A width that the caller gives.
        User = 1, "user";
        /// The longest row.
        Max = 2, "max";
    }

    /// What becomes of an earlier analysis.
    AnalysisPolicy = "rocsparse_analysis_policy" {
        /// It is shared, if it is of the same pattern.
        #[default]
        Reuse = 0, "reuse";
        /// It is rebuilt.
        Force = 1, "force";
    }

    /// How a triangular solve is scheduled.
    SolvePolicy = "rocsparse_solve_policy" {
        /// As the library sees fit.
        #[default]
        Auto = 0, "auto";
    }

    /// The layout inside a block.
    Direction = "rocsparse_direction" {
        /// Row after row.
        #[default]
        Row = 0, "row";
        /// Column after column.
        Column = 1, "column";
    }

    /// The layout of a dense matrix.
    Order = "rocsparse_order" {
        /// Row after row.
        Row = 0, "row";
        /// Column after column.
        #[default]
        Column = 1, "col";
    }

    /// The formats that rocSPARSE numbers. [`SparseFormat`](crate::SparseFormat) adds HYB.
    Format = "rocsparse_format" {
        /// Separate arrays of rows and columns.
        Coo = 0, "coo";
        /// One array of (row, column) pairs.
        CooAos = 1, "coo_aos";
        /// Compressed rows.
        #[default]
        Csr = 2, "csr";
        /// Compressed columns.
        Csc = 3, "csc";
        /// The same number of slots for every row.
        Ell = 4, "ell";
        /// ELL of square blocks.
        BlockedEll = 5, "bell";
    }

    /// The algorithm of a sampled dense product.
    SddmmAlgorithm = "rocsparse_sddmm_alg" {
        /// The library's choice.
        #[default]
        Default = 0, "default";
    }

    /// The algorithm of a matrix-vector product.
    SpmvAlgorithm = "rocsparse_spmv_alg" {
        /// The library's choice for the format, which is deterministic.
        #[default]
        Default = 0, "default";
        /// A segmented sum over COO entries.
        Coo = 1, "coo";
        /// CSR rows grouped by analysis into blocks of equal work.
        CsrAdaptive = 2, "csradaptive";
        /// A fixed group of lanes for each CSR row, without analysis.
        CsrStream = 3, "csrstream";
        /// One lane for each ELL row.
        Ell = 4, "ell";
    }

    /// The algorithm of a triangular solve for one vector.
    SpsvAlgorithm = "rocsparse_spsv_alg" {
        /// The library's choice.
        #[default]
        Default = 0, "default";
    }

    /// The algorithm of a triangular solve for several vectors.
    SpsmAlgorithm = "rocsparse_spsm_alg" {
        /// The library's choice.
        #[default]
        Default = 0, "default";
    }

    /// The algorithm of a sparse-dense product.
    SpmmAlgorithm = "rocsparse_spmm_alg" {
        /// The library's choice for the format, which is deterministic.
        #[default]
        Default = 0, "default";
        /// A group of lanes for each CSR row.
        Csr = 1, "spmm_alg_csr";
        /// A segmented sum over COO entries.
        CooSegmented = 2, "spmm_alg_coo_segmented";
        /// Atomic additions of COO entries.
        CooAtomic = 3, "spmm_alg_coo_atomic";
        /// A group of lanes for each CSR row and several result columns.
        CsrRowSplit = 4, "spmm_alg_csr_row_split";
        /// CSR work split by entries.
        CsrMerge = 5, "spmm_alg_csr_merge";
        /// Segmented sums over COO entries, joined by atomic additions.
        CooSegmentedAtomic = 6, "spmm_alg_coo_segmented_atomic";
        /// Tiled products of Blocked-ELL blocks.
        BlockedEll = 7, "spmm_alg_bell";
    }

    /// The algorithm of a sparse-sparse product.
    SpgemmAlgorithm = "rocsparse_spgemm_alg" {
        /// The library's choice.
        #[default]
        Default = 0, "default";
    }

    /// The algorithm that makes a sparse matrix dense.
    SparseToDenseAlgorithm = "rocsparse_sparse_to_dense_alg" {
        /// The library's choice.
        #[default]
        Default = 0, "default";
    }

    /// The algorithm that makes a dense matrix sparse.
    DenseToSparseAlgorithm = "rocsparse_dense_to_sparse_alg" {
        /// The library's choice.
        #[default]
        Default = 0, "default";
    }

    /// The algorithm for a batch of interleaved tridiagonal systems.
    GtsvInterleavedAlgorithm = "rocsparse_gtsv_interleaved_alg" {
        /// The library's choice.
        #[default]
        Default = 0, "default";
        /// Elimination without pivoting.
        Thomas = 1, "thomas";
        /// Elimination with partial pivoting.
        Lu = 2, "LU";
        /// Givens rotations.
        Qr = 3, "QR";
    }

    /// The algorithm for a batch of interleaved pentadiagonal systems.
    GpsvInterleavedAlgorithm = "rocsparse_gpsv_interleaved_alg" {
        /// The library's choice.
        #[default]
        Default = 0, "default";
        /// Orthogonal factorisation.
        Qr = 1, "qr";
    }
}
