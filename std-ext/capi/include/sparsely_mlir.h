/* The symbols of MLIR's sparse runtime that C can call. Generated code needs no header.
 *
 * Unlike the rest of the library, these share one open file in a process, and on a fault they
 * print one line to standard error and exit with status 1.
 */
#ifndef SPARSELY_MLIR_H
#define SPARSELY_MLIR_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `nnz` is the number of items that will be delivered, mirror images included. */
void openMatrixC(const char *path, uint64_t *m, uint64_t *n, uint64_t *nnz);

/* The next item in the order of the file, counted from zero. */
void readMatrixItemC(uint64_t *i, uint64_t *j, double *value);

/* The same, with each result in a memref of rank 0: at data[offset]. */
void openMatrix(const char *path,
                uint64_t *m_base, uint64_t *m_data, int64_t m_offset,
                uint64_t *n_base, uint64_t *n_data, int64_t n_offset,
                uint64_t *nnz_base, uint64_t *nnz_data, int64_t nnz_offset);
void readMatrixItem(uint64_t *i_base, uint64_t *i_data, int64_t i_offset,
                    uint64_t *j_base, uint64_t *j_data, int64_t j_offset,
                    double *value_base, double *value_data, int64_t value_offset);

void closeMatrix(void);

/* The environment's own value of MATRIX<id>, or NULL. */
char *getMatrix(uint64_t id);

/* The environment's own value of TENSOR<id>. It is a fault if there is none. */
char *getTensorFilename(uint64_t id);

#ifdef __cplusplus
}
#endif

#endif
