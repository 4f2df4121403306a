/* row_sums FILE: loads a matrix as CSR, multiplies it by ones, and prints the result. */
#include <stdio.h>
#include <stdlib.h>

#include <sparsely.h>

static sparsely_error error;

static void check(const char *path, sparsely_status status) {
    if (status != SPARSELY_OK) {
        char message[256];
        sparsely_error_message(&error, message, sizeof message);
        fprintf(stderr, "%s:%s%s\n", path, error.line ? "" : " ", message);
        exit(1);
    }
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        perror("row_sums");
        exit(1);
    }
    return memory;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: row_sums FILE\n", stderr);
        return 2;
    }
    const char *path = argv[1];
    sparsely_csr a = {
        .value_type = SPARSELY_F64,
        .offset_type = SPARSELY_INDEX_I64,
        .index_type = SPARSELY_INDEX_I32,
    };
    check(path, sparsely_load_csr(path, NULL, &a, NULL, &error));

    double one = 1, zero = 0;
    double *x = allocate(a.cols, sizeof *x), *y = allocate(a.rows, sizeof *y);
    for (size_t col = 0; col < a.cols; col++)
        x[col] = 1;
    check(path, sparsely_spmv(SPARSELY_NO_TRANSPOSE, &one, &a, x, &zero, y, &error));
    for (size_t row = 0; row < a.rows; row++)
        printf("%g\n", y[row]);

    free(a.offsets), free(a.col_indices), free(a.values), free(x), free(y);
    return 0;
}
