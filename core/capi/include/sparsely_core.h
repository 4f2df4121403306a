/* sparsely in the caller's memory: a Matrix Market parser, assembly, SpMV and solvers.
 *
 * Nothing here allocates, prints, exits, keeps state of its own or needs a libc. Firmware links
 * libsparsely_core_capi.a. libsparsely_capi has the same functions, and those of sparsely.h.
 *
 * A function that can fail returns a status and, only if it fails, fills its last argument, which
 * may be NULL. Enumerations are int32_t, so that -fshort-enums changes nothing.
 *
 * A program built against this header runs with every later library. Structures keep their size:
 * new fields take the place of `reserved` words, which must be zero in what a caller passes.
 */
#ifndef SPARSELY_CORE_H
#define SPARSELY_CORE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The release of this header, as major * 1000000 + minor * 1000 + patch. */
#define SPARSELY_VERSION 1000

/* That of the library. */
uint32_t sparsely_version(void);

/* ---- Errors ---- */

/* Later releases may add to these. */
typedef int32_t sparsely_status;
enum {
    SPARSELY_OK = 0,
    SPARSELY_INVALID_ARGUMENT = 1, /* a bad pointer or constant, or a call out of order */
    SPARSELY_UNSUPPORTED = 2,      /* a combination that has no meaning, or was not built */
    SPARSELY_BAD_FILE = 3,         /* the input is refused */
    SPARSELY_BAD_MATRIX = 4,       /* the arrays or entries do not make the matrix asked for */
    SPARSELY_CAPACITY = 5,         /* an array is too short: see `needed` */
    SPARSELY_OVERFLOW = 6,         /* a size, a sum or a mirror image does not fit its type */
    SPARSELY_ZERO_PIVOT = 7,       /* see `row` */
    SPARSELY_IO = 8,               /* the system or a callback failed */
    SPARSELY_OUT_OF_MEMORY = 9,
    SPARSELY_INTERNAL = 10,        /* a fault in sparsely itself */
    SPARSELY_NOT_CONVERGED = 11,   /* see `reason` in the sparsely_iteration */
    SPARSELY_NEED_MORE = 12        /* from sparsely_parser_receive: the file is not whole yet */
};

typedef struct sparsely_error {
    sparsely_status status;
    uint32_t remedy; /* the SPARSELY_READ_* flag that would read the file, or 0 */
    uint64_t line;   /* the place in a text, counted from 1; 0 if no one place is at fault */
    uint64_t column;
    uint64_t needed; /* SPARSELY_CAPACITY: a length that is enough */
    uint64_t row;    /* SPARSELY_ZERO_PIVOT: the first such row, counted from 0 */
    uint64_t opaque[27];
} sparsely_error;

/* A few words for a status. The string is static. */
const char *sparsely_status_string(sparsely_status status);

/* Words an error as "LINE:COLUMN: cause", or as "cause" if it has no place. Like snprintf, it
 * writes at most `size` bytes, NUL included, and returns the length of the whole message.
 * Firmware that never calls it links no formatting code. */
size_t sparsely_error_message(const sparsely_error *error, char *buffer, size_t size);

/* ---- Descriptors, with rocSPARSE's numbers ---- */

typedef int32_t sparsely_value_type;
enum {
    SPARSELY_F32 = 151, /* float */
    SPARSELY_F64 = 152, /* double */
    SPARSELY_C32 = 154, /* two floats, as in float _Complex and std::complex<float> */
    SPARSELY_C64 = 155  /* two doubles */
};

/* Offsets have the type of the indices, or are I64 beside I32 indices. */
typedef int32_t sparsely_index_type;
enum { SPARSELY_INDEX_U16 = 1, SPARSELY_INDEX_I32 = 2, SPARSELY_INDEX_I64 = 3 };

typedef int32_t sparsely_operation;
enum { SPARSELY_NO_TRANSPOSE = 111, SPARSELY_TRANSPOSE = 112, SPARSELY_CONJUGATE_TRANSPOSE = 113 };

typedef int32_t sparsely_matrix_type;
enum {
    SPARSELY_MATRIX_GENERAL = 0,
    SPARSELY_MATRIX_SYMMETRIC = 1,
    SPARSELY_MATRIX_HERMITIAN = 2,
    SPARSELY_MATRIX_TRIANGULAR = 3
};

typedef int32_t sparsely_fill_mode;
enum { SPARSELY_FILL_LOWER = 0, SPARSELY_FILL_UPPER = 1 };

typedef int32_t sparsely_diag_type;
enum { SPARSELY_DIAG_NON_UNIT = 0, SPARSELY_DIAG_UNIT = 1 };

/* ---- Matrices ----
 *
 * Start from all zeros and set what applies. The arrays of a matrix that is passed as const are
 * never written, so they may lie in flash. An array that is written must overlap no other. */

/* Entries in any order. Those at one position add up. */
typedef struct sparsely_coo {
    sparsely_value_type value_type;
    sparsely_index_type index_type;
    int32_t base;      /* the index of the first row and column: 0 or 1 */
    size_t rows, cols;
    size_t nnz;        /* the entries held */
    size_t capacity;   /* to be filled: the length of each array */
    void *row_indices;
    void *col_indices;
    void *values;
    uint64_t reserved[4];
} sparsely_coo;

/* Compressed rows. Within a row, entries may come in any order, and repeats add up. */
typedef struct sparsely_csr {
    sparsely_value_type value_type;
    sparsely_index_type offset_type;
    sparsely_index_type index_type;
    int32_t base;                     /* the first offset and the first column's index: 0 or 1 */
    sparsely_matrix_type matrix_type; /* any but general reads one triangle only */
    sparsely_fill_mode fill_mode;     /* that triangle */
    sparsely_diag_type diag_type;
    int32_t trusted;        /* not 0: kernels skip their pass over offsets and indices; wrong
                               ones then give a wrong result, but touch no other memory */
    size_t rows, cols;
    size_t nnz;             /* the entries held */
    size_t capacity;        /* to be filled: the length of `col_indices` and of `values` */
    size_t offset_capacity; /* to be filled: the length of `offsets` */
    void *offsets;          /* rows + 1 of them */
    void *col_indices;
    void *values;
    uint64_t reserved[4];
} sparsely_csr;

/* Sorts `coo` into the arrays of `csr`, sums its duplicates, and sets rows, cols and nnz.
 * It needs a capacity of coo->nnz. Both must have one value type and one index type. */
sparsely_status sparsely_coo_to_csr(const sparsely_coo *coo, sparsely_csr *csr,
                                    sparsely_error *error);

/* y = alpha op(A) x + beta y. All have A's value type. With beta = 0, y is not read.
 * A symmetric or Hermitian A with nothing below its diagonal is read by its upper triangle.
 * A failure leaves y as it was. */
sparsely_status sparsely_spmv(sparsely_operation op, const void *alpha, const sparsely_csr *a,
                              const void *x, const void *beta, void *y, sparsely_error *error);

/* Solves op(A) y = alpha x with the triangle that A's fill mode names, and ignores the other.
 * A is general or triangular. If its matrix type, fill mode and diagonal type are all zero, they
 * name no triangle: A must then be triangular, of either kind. A failure leaves y as it was. */
sparsely_status sparsely_spsv(sparsely_operation op, const void *alpha, const sparsely_csr *a,
                              const void *x, void *y, sparsely_error *error);

/* ---- Matrix Market ---- */

typedef int32_t sparsely_layout;
enum { SPARSELY_COORDINATE = 0, SPARSELY_ARRAY = 1 };

typedef int32_t sparsely_field;
enum { SPARSELY_PATTERN = 1, SPARSELY_INTEGER = 2, SPARSELY_REAL = 3, SPARSELY_COMPLEX = 4 };

typedef int32_t sparsely_symmetry;
enum {
    SPARSELY_GENERAL = 0,
    SPARSELY_SYMMETRIC = 1,
    SPARSELY_SKEW_SYMMETRIC = 2,
    SPARSELY_HERMITIAN = 3
};

/* What a file says of itself. Its counts are claims until the data bears them out. */
typedef struct sparsely_header {
    sparsely_layout layout;
    sparsely_field field;
    sparsely_symmetry symmetry;
    int32_t is_vector; /* a vector reads as one column */
    uint64_t rows, cols;
    uint64_t entries;  /* those that the file stores */
    uint64_t capacity; /* the most that reading gives, mirror images included */
    uint64_t reserved[4];
} sparsely_header;

/* With none of these, a file is read as it describes itself, and each entry off the diagonal of a
 * file with a symmetry is followed by its mirror image. */
enum {
    SPARSELY_READ_STORED_ONLY = 1,          /* adds no mirror images */
    SPARSELY_READ_ZERO_BASED = 2,           /* the file counts rows and columns from 0 */
    SPARSELY_READ_IGNORE_EXTRA_COLUMNS = 4, /* skips what follows the value on a line */
    SPARSELY_READ_AS_GENERAL = 8,           /* disregards the banner's symmetry */
    SPARSELY_READ_TRUST_SYMMETRY = 16       /* entries on both sides store each pair once */
};

/* Reads text that arrives in chunks, with numbers of up to 64 bytes. Where the chunks are cut
 * changes nothing. It points to nothing of the caller's, and needs no clean-up. */
typedef struct sparsely_parser {
    uint64_t opaque[64];
} sparsely_parser;

/* Puts `parser` at the start of a file. `flags` is a sum of SPARSELY_READ_* flags. */
sparsely_status sparsely_parser_init(sparsely_parser *parser, sparsely_value_type value_type,
                                     uint32_t flags, sparsely_error *error);

/* Appends the entries that `chunk` completes to `coo`, and sets its rows and cols once they are
 * known. The zeros of an array file are no entries. `used`, unless NULL, gets the bytes taken.
 *
 * SPARSELY_CAPACITY loses nothing: empty or enlarge `coo`, and feed the rest of the chunk.
 * SPARSELY_BAD_FILE takes the file's entries out of `coo` again, and each later call repeats it. */
sparsely_status sparsely_parser_feed(sparsely_parser *parser, const void *chunk, size_t size,
                                     size_t *used, sparsely_coo *coo, sparsely_error *error);

/* Ends the file, which may complete entries too. Only its success shows that the file is whole.
 * After SPARSELY_CAPACITY, call it again. */
sparsely_status sparsely_parser_finish(sparsely_parser *parser, sparsely_coo *coo,
                                       sparsely_error *error);

/* For a link that carries one file after another, in place of feed and finish. A file starts at
 * %%MatrixMarket, wherever that stands, and ends with the line of its last declared entry.
 *
 * SPARSELY_NEED_MORE: all of the chunk is taken. Call again with the next, and the same `coo`.
 * SPARSELY_OK: `coo` holds the file, in place of what it held.
 * SPARSELY_BAD_FILE, _OVERFLOW or _CAPACITY: `coo` is empty, and that file is passed over.
 * After any but the first, go on with what is left of the chunk beyond `used`.
 * Feed and finish refuse a parser that has received, until it is initialised again. */
sparsely_status sparsely_parser_receive(sparsely_parser *parser, const void *chunk, size_t size,
                                        size_t *used, sparsely_coo *coo, sparsely_error *error);

/* Returns 1 and fills `header` if the size line has been read, and otherwise returns 0. */
int32_t sparsely_parser_header(const sparsely_parser *parser, sparsely_header *header);

/* ---- Iterative solves: the features krylov and ldlt ----
 *
 * Vectors, workspaces and factors have the matrix's value type, and their lengths count values. */

typedef int32_t sparsely_reason;
enum {
    SPARSELY_CONVERGED = 1,
    SPARSELY_LEAST_SQUARES = 2, /* success too: the residual is above the tolerance, but minimal */
    SPARSELY_ITERATION_LIMIT = 3,
    SPARSELY_STAGNATED = 4,     /* the tolerance may be too tight for the type */
    SPARSELY_BREAKDOWN = 5,     /* the matrix may be singular */
    SPARSELY_INDEFINITE_MATRIX = 6,
    SPARSELY_INDEFINITE_PRECONDITIONER = 7,
    SPARSELY_NOT_FINITE = 8
};

/* A solve succeeds once the Euclidean norm of b - A x is within atol, or rtol times that of b. */
typedef struct sparsely_iteration {
    double rtol, atol;     /* if both are 0, rtol is 1e-4 in single precision and 1e-8 in double */
    size_t max_iterations; /* 0: ten for each unknown, and at least 1,000 */
    size_t restart;        /* of GMRES, up to 64. 0: 30 */
    void *work;
    size_t work_length;
    /* Set with SPARSELY_OK and with SPARSELY_NOT_CONVERGED: */
    sparsely_reason reason;
    size_t iterations;
    double residual;       /* computed from the x that is returned */
    uint64_t reserved[4];
} sparsely_iteration;

/* ---- Krylov methods: the feature krylov ---- */

/* It points to its storage and to the offsets and indices of the matrix that it was made from,
 * which must stay. It can serve a matrix with newer values, and needs no clean-up. */
typedef struct sparsely_preconditioner {
    uint64_t opaque[32];
} sparsely_preconditioner;

/* The inverse of the diagonal, in a->rows values. With `absolute`, that of its magnitudes, which
 * is positive definite as MINRES needs. */
sparsely_status sparsely_jacobi(const sparsely_csr *a, int32_t absolute, void *storage,
                                size_t length, sparsely_preconditioner *m, sparsely_error *error);

/* Incomplete factors without fill, in a->nnz values. Rows must be sorted, without repeats.
 * IC0 reads the lower triangle, and shifts the diagonal if it must. ILU0 needs a general matrix. */
sparsely_status sparsely_ic0(const sparsely_csr *a, void *storage, size_t length,
                             sparsely_preconditioner *m, sparsely_error *error);
sparsely_status sparsely_ilu0(const sparsely_csr *a, void *storage, size_t length,
                              sparsely_preconditioner *m, sparsely_error *error);

typedef int32_t sparsely_krylov_method;
enum {
    SPARSELY_CG = 1,       /* positive definite; 3 vectors */
    SPARSELY_MINRES = 2,   /* symmetric or Hermitian; 7 vectors */
    SPARSELY_BICGSTAB = 3, /* square; 6 vectors */
    SPARSELY_GMRES = 4,    /* square; restart + 2 vectors, and restart (restart + 9) / 2 values */
    SPARSELY_LSQR = 5      /* least squares; 2 vectors like b, and 3 like x */
};

/* The `work_length` that a method needs, or 0 if there is no such method. */
size_t sparsely_krylov_workspace(sparsely_krylov_method method, size_t rows, size_t cols,
                                 size_t restart);

/* Each solves A x = b from the guess in x, and reads A as sparsely_spmv does. `m` may be NULL.
 * After SPARSELY_NOT_CONVERGED, x is the last iterate. */
sparsely_status sparsely_cg(const sparsely_csr *a, sparsely_preconditioner *m, const void *b,
                            void *x, sparsely_iteration *iteration, sparsely_error *error);
sparsely_status sparsely_minres(const sparsely_csr *a, sparsely_preconditioner *m, const void *b,
                                void *x, sparsely_iteration *iteration, sparsely_error *error);
sparsely_status sparsely_bicgstab(const sparsely_csr *a, sparsely_preconditioner *m, const void *b,
                                  void *x, sparsely_iteration *iteration, sparsely_error *error);
sparsely_status sparsely_gmres(const sparsely_csr *a, sparsely_preconditioner *m, const void *b,
                               void *x, sparsely_iteration *iteration, sparsely_error *error);
sparsely_status sparsely_lsqr(const sparsely_csr *a, const void *b, void *x,
                              sparsely_iteration *iteration, sparsely_error *error);

/* ---- LDLT without pivoting, for definite and quasi-definite matrices: the feature ldlt ---- */

/* sparsely_ldlt_analyse fills this, or `sparsely embed --ldlt` writes it for flash. */
typedef struct sparsely_ldlt {
    sparsely_value_type value_type;
    sparsely_index_type index_type; /* of `analysis` */
    sparsely_fill_mode fill_mode;   /* the triangle that is read */
    size_t rows, nnz;               /* of the matrix */
    size_t a_entries, l_entries;    /* in that triangle, and in L below its diagonal */
    size_t analysis_capacity, factor_capacity;
    void *analysis;
    void *factor;
    size_t negative_pivots, replaced_pivots; /* set by sparsely_ldlt_factor */
    uint64_t reserved[4];
} sparsely_ldlt;

/* Keeps each pivot away from zero, on the side that is expected. The amounts are multiples of
 * `scale`. If the first three are all 0, they suit the precision. */
typedef struct sparsely_regularisation {
    const uint8_t *is_negative; /* 0 or 1 for each row */
    float shift;                /* is added to the diagonal, with the row's sign */
    float threshold;            /* a pivot of the wrong sign, or within this, becomes... */
    float replacement;          /* ...this, with the row's sign */
    float scale;                /* 0: the largest entry */
    uint64_t reserved[4];
} sparsely_regularisation;

/* The `work_length` of sparsely_ldlt_analyse. */
size_t sparsely_ldlt_analyse_workspace(size_t rows, size_t nnz);

/* Analyses a Hermitian or real symmetric A into `ldlt->analysis`, and sets the types and sizes.
 * order[k] is the row to eliminate kth, counted from 0, in A's index type. With too little
 * `analysis_capacity`, such as 0, it sets the sizes and gives the length in `needed`. */
sparsely_status sparsely_ldlt_analyse(const sparsely_csr *a, const void *order, sparsely_ldlt *ldlt,
                                      size_t *work, size_t work_length, sparsely_error *error);

/* The `factor_capacity` that an analysis needs. */
size_t sparsely_ldlt_factor_length(const sparsely_ldlt *ldlt);

/* Factors the matrix that has these `nnz` values in the analysed pattern, into `ldlt->factor`.
 * It needs a `work_length` of `rows`. `regularisation` may be NULL. After a failure, do not solve. */
sparsely_status sparsely_ldlt_factor(sparsely_ldlt *ldlt, const void *values,
                                     const sparsely_regularisation *regularisation, void *work,
                                     size_t work_length, sparsely_error *error);

/* Overwrites the right-hand side in x with the solution. It does not look at the residual. */
sparsely_status sparsely_ldlt_solve(const sparsely_ldlt *ldlt, void *x, sparsely_error *error);

/* Solves, and refines x against the matrix with these values, without regularisation. The first
 * iteration is the plain solve. It needs a `work_length` of twice `rows`. */
sparsely_status sparsely_ldlt_refine(const sparsely_ldlt *ldlt, const void *values, const void *b,
                                     void *x, sparsely_iteration *iteration, sparsely_error *error);

#ifdef __cplusplus
}
#endif

#endif
