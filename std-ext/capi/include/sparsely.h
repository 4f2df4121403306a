/* sparsely for C and C++: files of every kind, fast kernels and solvers, on top of
 * all that sparsely_core.h declares.
 *
 * No function prints, exits, unwinds, keeps global state or reads the environment, and numbers do
 * not depend on the locale. A reader belongs to the thread that opened it; any number of them may
 * be open at once. Callbacks run on the caller's thread, and must return.
 *
 * A pointer to options or to settings may be NULL, which is the same as all zeros.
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
    size_t capacity; /* the length of `values`: needed to be filled, and else checked unless 0 */
    void *values;
    uint64_t reserved[4];
} sparsely_dense;

/* Compressed columns, as Eigen and CHOLMOD keep them. The fields are those of sparsely_csr. */
typedef struct sparsely_csc {
    sparsely_value_type value_type;
    sparsely_index_type offset_type;
    sparsely_index_type index_type;
    int32_t base;
    sparsely_matrix_type matrix_type;
    sparsely_fill_mode fill_mode;
    sparsely_diag_type diag_type;
    size_t rows, cols;
    size_t nnz;
    void *offsets; /* cols + 1 of them */
    void *row_indices;
    void *values;
    uint64_t reserved[4];
} sparsely_csc;

/* A matrix in any format. Set one pointer, as in `&(sparsely_matrix){.csr = &a}`. The arrays are
 * read where they are, and their offsets and indices are always checked. */
typedef struct sparsely_matrix {
    const sparsely_csr *csr;
    const sparsely_csc *csc;
    const sparsely_coo *coo;
    const sparsely_dense *dense; /* for conversions only */
    uint64_t reserved[4];
} sparsely_matrix;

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

/* ---- Settings ---- */

/* Threads and a memory budget. Without settings, each plan, solver or call starts its own threads,
 * one for each core. Any number of them, on any threads, may share one set of settings. */
typedef struct sparsely_settings sparsely_settings;

/* `threads` includes the caller's; 0 is one for each core. `max_memory` is the bytes that the
 * arrays of one job may take; 0 is what there is. A failure sets `*settings` to NULL. */
sparsely_status sparsely_settings_create(uint32_t threads, uint64_t max_memory,
                                         sparsely_settings **settings, sparsely_error *error);

/* Plans and solvers may outlast their settings. Each _free does nothing with NULL. */
void sparsely_settings_free(sparsely_settings *settings);

/* ---- Plans ----
 *
 * A plan analyses a pattern once, for many runs on all threads. It serves one call at a time. Its
 * results have the same bits for any number of threads. A vector is a sparsely_dense of one column:
 *
 *     sparsely_dense x = {.value_type = SPARSELY_F64, .rows = n, .cols = 1, .values = array};
 */
typedef struct sparsely_plan sparsely_plan;

/* Without flags a plan keeps nothing of the caller's: it copies the values, into the order in which
 * it runs fastest. With this one it reads the caller's values at each run, so they may change. */
enum { SPARSELY_PLAN_BORROW_VALUES = 1 };

/* Each sets `*plan`: to NULL if it fails. The descriptors are read as by sparsely_spmv and
 * sparsely_spsv. SpMM takes a general matrix only. */
sparsely_status sparsely_plan_spmv(sparsely_operation op, const sparsely_matrix *a, uint32_t flags,
                                   const sparsely_settings *settings, sparsely_plan **plan,
                                   sparsely_error *error);
sparsely_status sparsely_plan_spmm(sparsely_operation op, const sparsely_matrix *a, uint32_t flags,
                                   const sparsely_settings *settings, sparsely_plan **plan,
                                   sparsely_error *error);
sparsely_status sparsely_plan_triangular(sparsely_operation op, const sparsely_matrix *a,
                                         uint32_t flags, const sparsely_settings *settings,
                                         sparsely_plan **plan, sparsely_error *error);

/* Takes the values of `a`, which has the plan's pattern. A failure leaves the plan as it was. */
sparsely_status sparsely_plan_set_values(sparsely_plan *plan, const sparsely_matrix *a,
                                         sparsely_error *error);

/* Y = alpha op(A) X + beta Y, which for SpMV are vectors. With beta = 0, Y is not read.
 * A failure leaves Y as it was. */
sparsely_status sparsely_plan_multiply(sparsely_plan *plan, const void *alpha,
                                       const sparsely_dense *x, const void *beta,
                                       const sparsely_dense *y, sparsely_error *error);

/* Solves op(A) X = alpha B, for any number of columns. A failure leaves X as it was. */
sparsely_status sparsely_plan_solve(sparsely_plan *plan, const void *alpha, const sparsely_dense *b,
                                    const sparsely_dense *x, sparsely_error *error);

void sparsely_plan_free(sparsely_plan *plan);

/* ---- New matrices ----
 *
 * Each of these makes new arrays, which the caller must `free`. Set the types of the result, and its
 * base or its order; its value type is that of the operands. A failure changes nothing. The result
 * is general and sorted, and repeats no position. */

/* op(A), with the entries that its descriptors imply, and without the zeros of a dense A. */
sparsely_status sparsely_to_csr(sparsely_operation op, const sparsely_matrix *a,
                                const sparsely_settings *settings, sparsely_csr *result,
                                sparsely_error *error);
sparsely_status sparsely_to_csc(sparsely_operation op, const sparsely_matrix *a,
                                const sparsely_settings *settings, sparsely_csc *result,
                                sparsely_error *error);
sparsely_status sparsely_to_coo(sparsely_operation op, const sparsely_matrix *a,
                                const sparsely_settings *settings, sparsely_coo *result,
                                sparsely_error *error);
sparsely_status sparsely_to_dense(sparsely_operation op, const sparsely_matrix *a,
                                  const sparsely_settings *settings, sparsely_dense *result,
                                  sparsely_error *error);

/* C = A B, for general factors of the same types, whose offset type must hold C's entries. They
 * may differ in format: for a transpose, describe the arrays of CSR as CSC. */
sparsely_status sparsely_spgemm(const sparsely_matrix *a, const sparsely_matrix *b,
                                const sparsely_settings *settings, sparsely_csr *c,
                                sparsely_error *error);

/* ---- Solvers ----
 *
 * They solve op(A) X = B for each column of B, or find the least squares if A is not square. Success
 * means that the true residual is within the tolerance. `iteration` may be NULL, which is the same as
 * all zeros. It needs no `work`, takes no `restart`, and gets the outcome of the last column that was
 * solved. After SPARSELY_NOT_CONVERGED, that column of X is the last iterate. */

/* Beside SPARSELY_CG and the other Krylov methods. */
typedef int32_t sparsely_method;
enum {
    SPARSELY_METHOD_AUTO = 0, /* whichever the matrix suggests, and another if that fails */
    SPARSELY_LDLT = 6,        /* without pivoting */
    SPARSELY_CHOLESKY = 7,
    SPARSELY_LU = 8,
    SPARSELY_SUBSTITUTION = 9 /* for a triangular matrix */
};

typedef int32_t sparsely_preconditioning;
enum {
    SPARSELY_PRECONDITION_AUTO = 0,
    SPARSELY_PRECONDITION_NONE = 1,
    SPARSELY_PRECONDITION_JACOBI = 2,
    SPARSELY_PRECONDITION_IC0 = 3,
    SPARSELY_PRECONDITION_ILU0 = 4,
    SPARSELY_PRECONDITION_AMG = 5
};

/* Without this flag, X is not read. */
enum { SPARSELY_SOLVE_FROM_GUESS = 1 };

typedef struct sparsely_solver_options {
    sparsely_method method;
    sparsely_preconditioning preconditioner;
    sparsely_operation op;  /* 0: SPARSELY_NO_TRANSPOSE */
    uint32_t flags;
    size_t restart;         /* of GMRES. 0: 30 */
    size_t expected_solves; /* for one set of values. Many favour a factorisation. */
    uint64_t reserved[4];
} sparsely_solver_options;

/* Analyses, factors and solves. A symmetric or Hermitian A is read as by sparsely_spmv. */
sparsely_status sparsely_solve(const sparsely_matrix *a, const sparsely_dense *b,
                               const sparsely_dense *x, const sparsely_solver_options *options,
                               const sparsely_settings *settings, sparsely_iteration *iteration,
                               sparsely_error *error);

/* The same in steps. A solver keeps nothing of the caller's, and serves one call at a time. */
typedef struct sparsely_solver sparsely_solver;

/* Chooses a method and analyses the pattern, and sets `*solver`: to NULL if it fails. The values
 * guide the choice, and a solve uses them unless others have been factored. */
sparsely_status sparsely_solver_analyse(const sparsely_matrix *a,
                                        const sparsely_solver_options *options,
                                        const sparsely_settings *settings, sparsely_solver **solver,
                                        sparsely_error *error);

/* Computes the factors or the preconditioner for the values of `a`, which has the analysed pattern.
 * If the values are refused, solves fail until others are factored. */
sparsely_status sparsely_solver_factor(sparsely_solver *solver, const sparsely_matrix *a,
                                       sparsely_error *error);

sparsely_status sparsely_solver_solve(sparsely_solver *solver, const sparsely_dense *b,
                                      const sparsely_dense *x, sparsely_iteration *iteration,
                                      sparsely_error *error);

/* Sets the `method` and the `preconditioner` of `choice` to those now in use. */
sparsely_status sparsely_solver_choice(const sparsely_solver *solver,
                                       sparsely_solver_options *choice, sparsely_error *error);

void sparsely_solver_free(sparsely_solver *solver);

/* Writes all of y, and returns 0. Any other value ends the solve with SPARSELY_IO. */
typedef int32_t (*sparsely_apply)(void *context, const void *x, void *y);

/* A matrix that is known only by its products. */
typedef struct sparsely_operator {
    sparsely_value_type value_type;
    size_t rows, cols;
    sparsely_apply apply;         /* y = A x */
    sparsely_apply apply_adjoint; /* the same with A's conjugate transpose; only LSQR needs it */
    sparsely_apply precondition;  /* the same with an approximate inverse, or NULL; not for LSQR */
    void *context;
    uint64_t reserved[4];
} sparsely_operator;

/* Solves for one vector by a Krylov method: by default GMRES, or LSQR if A is not square. The options
 * name no preconditioner and no operation. */
sparsely_status sparsely_solve_operator(const sparsely_operator *a, const sparsely_dense *b,
                                        const sparsely_dense *x,
                                        const sparsely_solver_options *options,
                                        const sparsely_settings *settings,
                                        sparsely_iteration *iteration, sparsely_error *error);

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
