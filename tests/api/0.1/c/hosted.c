/* What sparsely.h and sparsely_mlir.h declared in release 0.1.
 * A prototype that has changed conflicts with its copy here. */

#include "keeps.h"
#include <sparsely.h>
#include <sparsely_mlir.h>

/* These stand before the copies, so that a function that has gone is an error. */
KEEPS_FUNCTION(sparsely_load_coo);
KEEPS_FUNCTION(sparsely_load_csr);
KEEPS_FUNCTION(sparsely_load_dense);
KEEPS_FUNCTION(sparsely_open);
KEEPS_FUNCTION(sparsely_open_buffer);
KEEPS_FUNCTION(sparsely_open_callback);
KEEPS_FUNCTION(sparsely_close);
KEEPS_FUNCTION(sparsely_reader_header);
KEEPS_FUNCTION(sparsely_reader_comments);
KEEPS_FUNCTION(sparsely_read_coo);
KEEPS_FUNCTION(sparsely_read_csr);
KEEPS_FUNCTION(sparsely_read_dense);
KEEPS_FUNCTION(sparsely_write_coo);
KEEPS_FUNCTION(sparsely_write_csr);
KEEPS_FUNCTION(sparsely_write_dense);
KEEPS_FUNCTION(sparsely_descriptor_string);
KEEPS_FUNCTION(sparsely_descriptor_value);
KEEPS_FUNCTION(openMatrixC);
KEEPS_FUNCTION(readMatrixItemC);
KEEPS_FUNCTION(openMatrix);
KEEPS_FUNCTION(readMatrixItem);
KEEPS_FUNCTION(closeMatrix);
KEEPS_FUNCTION(getMatrix);
KEEPS_FUNCTION(getTensorFilename);

typedef int32_t sparsely_order;
typedef struct sparsely_reader sparsely_reader;
typedef ptrdiff_t (*sparsely_read_callback)(void *context, void *buffer, size_t size);

sparsely_status sparsely_load_coo(const char *path, const sparsely_read_options *options,
                                  sparsely_coo *coo, sparsely_header *header,
                                  sparsely_error *error);
sparsely_status sparsely_load_csr(const char *path, const sparsely_read_options *options,
                                  sparsely_csr *csr, sparsely_header *header,
                                  sparsely_error *error);
sparsely_status sparsely_load_dense(const char *path, const sparsely_read_options *options,
                                    sparsely_dense *dense, sparsely_header *header,
                                    sparsely_error *error);
sparsely_status sparsely_open(const char *path, const sparsely_read_options *options,
                              sparsely_reader **reader, sparsely_error *error);
sparsely_status sparsely_open_buffer(const void *data, size_t size,
                                     const sparsely_read_options *options,
                                     sparsely_reader **reader, sparsely_error *error);
sparsely_status sparsely_open_callback(sparsely_read_callback read, void *context,
                                       const sparsely_read_options *options,
                                       sparsely_reader **reader, sparsely_error *error);
void sparsely_close(sparsely_reader *reader);
sparsely_status sparsely_reader_header(const sparsely_reader *reader, sparsely_header *header,
                                       sparsely_error *error);
const char *sparsely_reader_comments(const sparsely_reader *reader, size_t *size);
sparsely_status sparsely_read_coo(sparsely_reader *reader, sparsely_coo *coo,
                                  sparsely_error *error);
sparsely_status sparsely_read_csr(sparsely_reader *reader, sparsely_csr *csr,
                                  sparsely_error *error);
sparsely_status sparsely_read_dense(sparsely_reader *reader, sparsely_dense *dense,
                                    sparsely_error *error);
sparsely_status sparsely_write_coo(const char *path, const sparsely_coo *coo,
                                   const sparsely_write_options *options, sparsely_error *error);
sparsely_status sparsely_write_csr(const char *path, const sparsely_csr *csr,
                                   const sparsely_write_options *options, sparsely_error *error);
sparsely_status sparsely_write_dense(const char *path, const sparsely_dense *dense,
                                     const sparsely_write_options *options, sparsely_error *error);
const char *sparsely_descriptor_string(const char *name, int32_t value);
sparsely_status sparsely_descriptor_value(const char *name, const char *string, int32_t *value,
                                          sparsely_error *error);
void openMatrixC(const char *path, uint64_t *m, uint64_t *n, uint64_t *nnz);
void readMatrixItemC(uint64_t *i, uint64_t *j, double *value);
void openMatrix(const char *path,
                uint64_t *m_base, uint64_t *m_data, int64_t m_offset,
                uint64_t *n_base, uint64_t *n_data, int64_t n_offset,
                uint64_t *nnz_base, uint64_t *nnz_data, int64_t nnz_offset);
void readMatrixItem(uint64_t *i_base, uint64_t *i_data, int64_t i_offset,
                    uint64_t *j_base, uint64_t *j_data, int64_t j_offset,
                    double *value_base, double *value_data, int64_t value_offset);
void closeMatrix(void);
char *getMatrix(uint64_t id);
char *getTensorFilename(uint64_t id);

KEEPS_VALUE(SPARSELY_INT64, 200);
KEEPS_VALUE(SPARSELY_ROW_MAJOR, 0);
KEEPS_VALUE(SPARSELY_COLUMN_MAJOR, 1);
KEEPS_VALUE(SPARSELY_READ_NO_DUPLICATES, 1 << 16);
KEEPS_VALUE(SPARSELY_READ_KEEP_COMMENTS, 1 << 17);

struct released_sparsely_dense {
    sparsely_value_type value_type;
    sparsely_order order;
    size_t rows, cols;
    size_t leading;
    size_t capacity;
    void *values;
    uint64_t reserved[4];
};
KEEPS_SIZE(sparsely_dense);
KEEPS_FIELD(sparsely_dense, value_type);
KEEPS_FIELD(sparsely_dense, order);
KEEPS_FIELD(sparsely_dense, rows);
KEEPS_FIELD(sparsely_dense, cols);
KEEPS_FIELD(sparsely_dense, leading);
KEEPS_FIELD(sparsely_dense, capacity);
KEEPS_FIELD(sparsely_dense, values);

struct released_sparsely_read_options {
    uint32_t flags;
    uint32_t threads;
    uint64_t max_memory;
    const char *banner;
    const char *member;
    void (*warn)(void *context, const char *message);
    void *context;
    uint64_t reserved[4];
};
KEEPS_SIZE(sparsely_read_options);
KEEPS_FIELD(sparsely_read_options, flags);
KEEPS_FIELD(sparsely_read_options, threads);
KEEPS_FIELD(sparsely_read_options, max_memory);
KEEPS_FIELD(sparsely_read_options, banner);
KEEPS_FIELD(sparsely_read_options, member);
KEEPS_FIELD(sparsely_read_options, warn);
KEEPS_FIELD(sparsely_read_options, context);

struct released_sparsely_write_options {
    sparsely_field field;
    sparsely_symmetry symmetry;
    uint32_t threads;
    const char *comments;
    int32_t (*write)(void *context, const void *data, size_t size);
    void *context;
    uint64_t reserved[4];
};
KEEPS_SIZE(sparsely_write_options);
KEEPS_FIELD(sparsely_write_options, field);
KEEPS_FIELD(sparsely_write_options, symmetry);
KEEPS_FIELD(sparsely_write_options, threads);
KEEPS_FIELD(sparsely_write_options, comments);
KEEPS_FIELD(sparsely_write_options, write);
KEEPS_FIELD(sparsely_write_options, context);
