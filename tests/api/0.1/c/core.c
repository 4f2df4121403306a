/* What sparsely_core.h declared in release 0.1.
 * A prototype that has changed conflicts with its copy here. */

#include "keeps.h"
#include <sparsely_core.h>

/* These stand before the copies, so that a function that has gone is an error. */
KEEPS_FUNCTION(sparsely_version);
KEEPS_FUNCTION(sparsely_status_string);
KEEPS_FUNCTION(sparsely_error_message);
KEEPS_FUNCTION(sparsely_coo_to_csr);
KEEPS_FUNCTION(sparsely_spmv);
KEEPS_FUNCTION(sparsely_spsv);
KEEPS_FUNCTION(sparsely_parser_init);
KEEPS_FUNCTION(sparsely_parser_feed);
KEEPS_FUNCTION(sparsely_parser_finish);
KEEPS_FUNCTION(sparsely_parser_header);

typedef int32_t sparsely_status;
typedef int32_t sparsely_value_type;
typedef int32_t sparsely_index_type;
typedef int32_t sparsely_operation;
typedef int32_t sparsely_matrix_type;
typedef int32_t sparsely_fill_mode;
typedef int32_t sparsely_diag_type;
typedef int32_t sparsely_layout;
typedef int32_t sparsely_field;
typedef int32_t sparsely_symmetry;

uint32_t sparsely_version(void);
const char *sparsely_status_string(sparsely_status status);
size_t sparsely_error_message(const sparsely_error *error, char *buffer, size_t size);
sparsely_status sparsely_coo_to_csr(const sparsely_coo *coo, sparsely_csr *csr,
                                    sparsely_error *error);
sparsely_status sparsely_spmv(sparsely_operation op, const void *alpha, const sparsely_csr *a,
                              const void *x, const void *beta, void *y, sparsely_error *error);
sparsely_status sparsely_spsv(sparsely_operation op, const void *alpha, const sparsely_csr *a,
                              const void *x, void *y, sparsely_error *error);
sparsely_status sparsely_parser_init(sparsely_parser *parser, sparsely_value_type value_type,
                                     uint32_t flags, sparsely_error *error);
sparsely_status sparsely_parser_feed(sparsely_parser *parser, const void *chunk, size_t size,
                                     size_t *used, sparsely_coo *coo, sparsely_error *error);
sparsely_status sparsely_parser_finish(sparsely_parser *parser, sparsely_coo *coo,
                                       sparsely_error *error);
int32_t sparsely_parser_header(const sparsely_parser *parser, sparsely_header *header);

KEEPS_VALUE(SPARSELY_OK, 0);
KEEPS_VALUE(SPARSELY_INVALID_ARGUMENT, 1);
KEEPS_VALUE(SPARSELY_UNSUPPORTED, 2);
KEEPS_VALUE(SPARSELY_BAD_FILE, 3);
KEEPS_VALUE(SPARSELY_BAD_MATRIX, 4);
KEEPS_VALUE(SPARSELY_CAPACITY, 5);
KEEPS_VALUE(SPARSELY_OVERFLOW, 6);
KEEPS_VALUE(SPARSELY_ZERO_PIVOT, 7);
KEEPS_VALUE(SPARSELY_IO, 8);
KEEPS_VALUE(SPARSELY_OUT_OF_MEMORY, 9);
KEEPS_VALUE(SPARSELY_INTERNAL, 10);
KEEPS_VALUE(SPARSELY_F32, 151);
KEEPS_VALUE(SPARSELY_F64, 152);
KEEPS_VALUE(SPARSELY_C32, 154);
KEEPS_VALUE(SPARSELY_C64, 155);
KEEPS_VALUE(SPARSELY_INDEX_U16, 1);
KEEPS_VALUE(SPARSELY_INDEX_I32, 2);
KEEPS_VALUE(SPARSELY_INDEX_I64, 3);
KEEPS_VALUE(SPARSELY_NO_TRANSPOSE, 111);
KEEPS_VALUE(SPARSELY_TRANSPOSE, 112);
KEEPS_VALUE(SPARSELY_CONJUGATE_TRANSPOSE, 113);
KEEPS_VALUE(SPARSELY_MATRIX_GENERAL, 0);
KEEPS_VALUE(SPARSELY_MATRIX_SYMMETRIC, 1);
KEEPS_VALUE(SPARSELY_MATRIX_HERMITIAN, 2);
KEEPS_VALUE(SPARSELY_MATRIX_TRIANGULAR, 3);
KEEPS_VALUE(SPARSELY_FILL_LOWER, 0);
KEEPS_VALUE(SPARSELY_FILL_UPPER, 1);
KEEPS_VALUE(SPARSELY_DIAG_NON_UNIT, 0);
KEEPS_VALUE(SPARSELY_DIAG_UNIT, 1);
KEEPS_VALUE(SPARSELY_COORDINATE, 0);
KEEPS_VALUE(SPARSELY_ARRAY, 1);
KEEPS_VALUE(SPARSELY_PATTERN, 1);
KEEPS_VALUE(SPARSELY_INTEGER, 2);
KEEPS_VALUE(SPARSELY_REAL, 3);
KEEPS_VALUE(SPARSELY_COMPLEX, 4);
KEEPS_VALUE(SPARSELY_GENERAL, 0);
KEEPS_VALUE(SPARSELY_SYMMETRIC, 1);
KEEPS_VALUE(SPARSELY_SKEW_SYMMETRIC, 2);
KEEPS_VALUE(SPARSELY_HERMITIAN, 3);
KEEPS_VALUE(SPARSELY_READ_STORED_ONLY, 1);
KEEPS_VALUE(SPARSELY_READ_ZERO_BASED, 2);
KEEPS_VALUE(SPARSELY_READ_IGNORE_EXTRA_COLUMNS, 4);
KEEPS_VALUE(SPARSELY_READ_AS_GENERAL, 8);
KEEPS_VALUE(SPARSELY_READ_TRUST_SYMMETRY, 16);

struct released_sparsely_error {
    sparsely_status status;
    uint32_t remedy;
    uint64_t line;
    uint64_t column;
    uint64_t needed;
    uint64_t row;
    uint64_t opaque[27];
};
KEEPS_SIZE(sparsely_error);
KEEPS_FIELD(sparsely_error, status);
KEEPS_FIELD(sparsely_error, remedy);
KEEPS_FIELD(sparsely_error, line);
KEEPS_FIELD(sparsely_error, column);
KEEPS_FIELD(sparsely_error, needed);
KEEPS_FIELD(sparsely_error, row);
KEEPS_FIELD(sparsely_error, opaque);

struct released_sparsely_coo {
    sparsely_value_type value_type;
    sparsely_index_type index_type;
    int32_t base;
    size_t rows, cols;
    size_t nnz;
    size_t capacity;
    void *row_indices;
    void *col_indices;
    void *values;
    uint64_t reserved[4];
};
KEEPS_SIZE(sparsely_coo);
KEEPS_FIELD(sparsely_coo, value_type);
KEEPS_FIELD(sparsely_coo, index_type);
KEEPS_FIELD(sparsely_coo, base);
KEEPS_FIELD(sparsely_coo, rows);
KEEPS_FIELD(sparsely_coo, cols);
KEEPS_FIELD(sparsely_coo, nnz);
KEEPS_FIELD(sparsely_coo, capacity);
KEEPS_FIELD(sparsely_coo, row_indices);
KEEPS_FIELD(sparsely_coo, col_indices);
KEEPS_FIELD(sparsely_coo, values);

struct released_sparsely_csr {
    sparsely_value_type value_type;
    sparsely_index_type offset_type;
    sparsely_index_type index_type;
    int32_t base;
    sparsely_matrix_type matrix_type;
    sparsely_fill_mode fill_mode;
    sparsely_diag_type diag_type;
    int32_t trusted;
    size_t rows, cols;
    size_t nnz;
    size_t capacity;
    size_t offset_capacity;
    void *offsets;
    void *col_indices;
    void *values;
    uint64_t reserved[4];
};
KEEPS_SIZE(sparsely_csr);
KEEPS_FIELD(sparsely_csr, value_type);
KEEPS_FIELD(sparsely_csr, offset_type);
KEEPS_FIELD(sparsely_csr, index_type);
KEEPS_FIELD(sparsely_csr, base);
KEEPS_FIELD(sparsely_csr, matrix_type);
KEEPS_FIELD(sparsely_csr, fill_mode);
KEEPS_FIELD(sparsely_csr, diag_type);
KEEPS_FIELD(sparsely_csr, trusted);
KEEPS_FIELD(sparsely_csr, rows);
KEEPS_FIELD(sparsely_csr, cols);
KEEPS_FIELD(sparsely_csr, nnz);
KEEPS_FIELD(sparsely_csr, capacity);
KEEPS_FIELD(sparsely_csr, offset_capacity);
KEEPS_FIELD(sparsely_csr, offsets);
KEEPS_FIELD(sparsely_csr, col_indices);
KEEPS_FIELD(sparsely_csr, values);

struct released_sparsely_header {
    sparsely_layout layout;
    sparsely_field field;
    sparsely_symmetry symmetry;
    int32_t is_vector;
    uint64_t rows, cols;
    uint64_t entries;
    uint64_t capacity;
    uint64_t reserved[4];
};
KEEPS_SIZE(sparsely_header);
KEEPS_FIELD(sparsely_header, layout);
KEEPS_FIELD(sparsely_header, field);
KEEPS_FIELD(sparsely_header, symmetry);
KEEPS_FIELD(sparsely_header, is_vector);
KEEPS_FIELD(sparsely_header, rows);
KEEPS_FIELD(sparsely_header, cols);
KEEPS_FIELD(sparsely_header, entries);
KEEPS_FIELD(sparsely_header, capacity);

struct released_sparsely_parser {
    uint64_t opaque[64];
};
KEEPS_SIZE(sparsely_parser);
KEEPS_FIELD(sparsely_parser, opaque);
