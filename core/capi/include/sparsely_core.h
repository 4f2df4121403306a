/* sparsely in the caller's memory: a Matrix Market parser, assembly, SpMV and a triangular solve.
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
    SPARSELY_INTERNAL = 10         /* a fault in sparsely itself */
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
 * SPARSELY_BAD_FILE is final, and each later call repeats it. */
sparsely_status sparsely_parser_feed(sparsely_parser *parser, const void *chunk, size_t size,
                                     size_t *used, sparsely_coo *coo, sparsely_error *error);

/* Ends the file, which may complete entries too. Only its success shows that the file is whole.
 * After SPARSELY_CAPACITY, call it again. */
sparsely_status sparsely_parser_finish(sparsely_parser *parser, sparsely_coo *coo,
                                       sparsely_error *error);

/* Returns 1 and fills `header` if the size line has been read, and otherwise returns 0. */
int32_t sparsely_parser_header(const sparsely_parser *parser, sparsely_header *header);

#ifdef __cplusplus
}
#endif

#endif
