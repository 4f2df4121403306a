/* sparsely for C and C++: files of every kind, on top of all that sparsely_core.h declares.
 *
 * No function prints, exits, unwinds, keeps global state or reads the environment, and numbers do
 * not depend on the locale. A reader belongs to the thread that opened it; any number of them may
 * be open at once. Callbacks run on the caller's thread, and must return.
 *
 * A pointer to options may be NULL, which is the same as all zeros.
 */
#ifndef SPARSELY_H
#define SPARSELY_H

#include "sparsely_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One more sparsely_value_type, for reading and writing only: int64_t, exactly or not at all. */
enum { SPARSELY_INT64 = 200 };

typedef int32_t sparsely_order;
enum { SPARSELY_ROW_MAJOR = 0, SPARSELY_COLUMN_MAJOR = 1 };

typedef struct sparsely_dense {
    sparsely_value_type value_type;
    sparsely_order order;
    size_t rows, cols;
    size_t leading;  /* the distance between rows (row major) or columns; 0 for no gaps */
    size_t capacity; /* to be filled: the length of `values` */
    void *values;
    uint64_t reserved[4];
} sparsely_dense;

/* ---- Reading ---- */

/* Beside those of sparsely_core.h. */
enum {
    SPARSELY_READ_NO_DUPLICATES = 1 << 16, /* a position that is stored twice is an error */
    SPARSELY_READ_KEEP_COMMENTS = 1 << 17
};

typedef struct sparsely_read_options {
    uint32_t flags;      /* a sum of SPARSELY_READ_* flags */
    uint32_t threads;    /* the caller's included; 0 for one on each core */
    uint64_t max_memory; /* the bytes that the library's arrays may take; 0 for what there is */
    const char *banner;  /* read as if the file began so, as in "matrix coordinate real general" */
    const char *member;  /* the member of an archive, or the record of a binary file */
    void (*warn)(void *context, const char *message); /* told what is odd but has one meaning */
    void *context;
    uint64_t reserved[4];
} sparsely_read_options;

/* Each loads a whole file into new arrays, which the caller must `free`. Set the types of the
 * matrix, and its base or its order; these calls set the rest, and `header` unless that is NULL.
 * The entries are as those of sparsely_read_coo, _csr and _dense. A failure changes nothing.
 *
 *     sparsely_coo a = {.value_type = SPARSELY_F64, .index_type = SPARSELY_INDEX_I32};
 *     sparsely_status status = sparsely_load_coo("a.mtx", NULL, &a, NULL, &error);
 */
sparsely_status sparsely_load_coo(const char *path, const sparsely_read_options *options,
                                  sparsely_coo *coo, sparsely_header *header,
                                  sparsely_error *error);
sparsely_status sparsely_load_csr(const char *path, const sparsely_read_options *options,
                                  sparsely_csr *csr, sparsely_header *header,
                                  sparsely_error *error);
sparsely_status sparsely_load_dense(const char *path, const sparsely_read_options *options,
                                    sparsely_dense *dense, sparsely_header *header,
                                    sparsely_error *error);

/* A reader fills arrays that the caller already has, from a path, a buffer or a callback. */
typedef struct sparsely_reader sparsely_reader;

/* Gives up to `size` bytes and returns their number: 0 at the end, and -1 for a failure. */
typedef ptrdiff_t (*sparsely_read_callback)(void *context, void *buffer, size_t size);

/* Each reads as far as the header, and sets `*reader`: to NULL if it fails. Formats, compression
 * and archives are recognised by content. `data` and contexts must outlast the reader. */
sparsely_status sparsely_open(const char *path, const sparsely_read_options *options,
                              sparsely_reader **reader, sparsely_error *error);
sparsely_status sparsely_open_buffer(const void *data, size_t size,
                                     const sparsely_read_options *options,
                                     sparsely_reader **reader, sparsely_error *error);
sparsely_status sparsely_open_callback(sparsely_read_callback read, void *context,
                                       const sparsely_read_options *options,
                                       sparsely_reader **reader, sparsely_error *error);

/* Does nothing with NULL. */
void sparsely_close(sparsely_reader *reader);

sparsely_status sparsely_reader_header(const sparsely_reader *reader, sparsely_header *header,
                                       sparsely_error *error);

/* The comments that were kept, each without its mark and with a newline. They last as long as the
 * reader, and a NUL follows them. `size`, unless NULL, gets their length. */
const char *sparsely_reader_comments(const sparsely_reader *reader, size_t *size);

/* A reader serves one of the next three, with one value type. Each sets rows and cols.
 *
 * SPARSELY_CAPACITY loses nothing: make room, and call again. A fault of the file is final, and
 * each later call repeats it. Only SPARSELY_OK shows that the file is whole. */

/* Appends the entries in the order of the file. To stream them through small arrays, set nnz to 0
 * and call again for as long as the status is SPARSELY_CAPACITY. */
sparsely_status sparsely_read_coo(sparsely_reader *reader, sparsely_coo *coo,
                                  sparsely_error *error);

/* Sorts the entries and sums duplicates. If `capacity` is too small, `needed` is the exact nnz. */
sparsely_status sparsely_read_csr(sparsely_reader *reader, sparsely_csr *csr,
                                  sparsely_error *error);

/* Writes every element, and nothing in the gaps. */
sparsely_status sparsely_read_dense(sparsely_reader *reader, sparsely_dense *dense,
                                    sparsely_error *error);

/* ---- Writing ---- */

typedef struct sparsely_write_options {
    sparsely_field field;       /* widened if a value needs it; 0 for that of the value type */
    sparsely_symmetry symmetry; /* a sparse matrix stores each pair once; a dense one is whole */
    uint32_t threads;           /* the caller's included; 0 for one on each core */
    const char *comments;       /* lines, without their mark */
    /* In place of a path: takes all `size` bytes and returns 0, or fails with any other value. */
    int32_t (*write)(void *context, const void *data, size_t size);
    void *context;
    uint64_t reserved[4];
} sparsely_write_options;

/* The ending of `path` chooses format and compression; by default it is Matrix Market. A failure
 * leaves an old file whole. With a `write` callback, `path` is NULL. */
sparsely_status sparsely_write_coo(const char *path, const sparsely_coo *coo,
                                   const sparsely_write_options *options, sparsely_error *error);
sparsely_status sparsely_write_csr(const char *path, const sparsely_csr *csr,
                                   const sparsely_write_options *options, sparsely_error *error);
sparsely_status sparsely_write_dense(const char *path, const sparsely_dense *dense,
                                     const sparsely_write_options *options, sparsely_error *error);

/* ---- Descriptor strings ---- */

/* rocSPARSE's static string for a value of the enumeration `name`, or "invalid".
 * ("rocsparse_operation", SPARSELY_TRANSPOSE) gives "T". */
const char *sparsely_descriptor_string(const char *name, int32_t value);

/* The reverse. */
sparsely_status sparsely_descriptor_value(const char *name, const char *string, int32_t *value,
                                          sparsely_error *error);

#ifdef __cplusplus
}
#endif

#endif
