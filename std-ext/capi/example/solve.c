/* solve FILE: loads a matrix, solves A x = b for a b of ones, and prints x. */
#include <stdio.h>
#include <stdlib.h>

#include <sparsely.h>

static int fail(const char *path, const sparsely_error *error) {
    char message[256];
    sparsely_error_message(error, message, sizeof message);
    fprintf(stderr, "%s:%s%s\n", path, error->line ? "" : " ", message);
    return 1;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: solve FILE\n", stderr);
        return 2;
    }
    sparsely_error error;
    sparsely_csr a = {
        .value_type = SPARSELY_F64,
        .offset_type = SPARSELY_INDEX_I32,
        .index_type = SPARSELY_INDEX_I32,
    };
    if (sparsely_load_csr(argv[1], NULL, &a, NULL, &error) != SPARSELY_OK)
        return fail(argv[1], &error);

    double *both = malloc((a.rows + a.cols + 1) * sizeof *both), *solution = both + a.rows;
    if (!both) {
        perror("solve");
        return 1;
    }
    for (size_t row = 0; row < a.rows; row++)
        both[row] = 1;
    sparsely_dense b = {.value_type = SPARSELY_F64, .rows = a.rows, .cols = 1, .values = both};
    sparsely_dense x = {.value_type = SPARSELY_F64, .rows = a.cols, .cols = 1, .values = solution};

    sparsely_iteration iteration = {.rtol = 1e-10};
    sparsely_matrix matrix = {.csr = &a};
    if (sparsely_solve(&matrix, &b, &x, NULL, NULL, &iteration, &error) != SPARSELY_OK)
        return fail(argv[1], &error);
    fprintf(stderr, "iterations: %zu, residual: %.1e\n", iteration.iterations, iteration.residual);
    for (size_t col = 0; col < a.cols; col++)
        printf("%.17g\n", solution[col]);

    free(a.offsets), free(a.col_indices), free(a.values), free(both);
    return 0;
}
