/* bench FILE THREADS: the calls of std-ext/capi/benches/from_rust.rs, from C. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <time.h>

#include <sparsely.h>

#include "check.h"

static sparsely_csr a = {
    .value_type = SPARSELY_F64, .offset_type = SPARSELY_INDEX_I32, .index_type = SPARSELY_INDEX_I32};
static const sparsely_matrix matrix = {.csr = &a};
static sparsely_dense x, y;
static sparsely_settings *settings;
static sparsely_plan *plan;

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static double best_ms(sparsely_status (*run)(void)) {
    double start = now_ms(), best = 1e300;
    for (int runs = 0; !failures && (runs < 3 || now_ms() - start < 500); runs++) {
        double before = now_ms();
        sparsely_status status = run();
        double time = now_ms() - before;
        CHECK_OK(status);
        best = time < best ? time : best;
    }
    return best;
}

static sparsely_dense ones(size_t len) {
    double *values = malloc(len * sizeof *values);
    for (size_t i = 0; values && i < len; i++)
        values[i] = 1;
    return (sparsely_dense){.value_type = SPARSELY_F64, .rows = len, .cols = 1, .values = values};
}

static sparsely_status spmv(void) {
    return sparsely_plan_multiply(plan, &(double){1}, &x, &(double){0}, &y, &error);
}

static sparsely_status solve(void) {
    return sparsely_solve(&matrix, &y, &x, NULL, settings, NULL, &error);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    CHECK_OK(sparsely_load_csr(argv[1], NULL, &a, NULL, &error));
    CHECK_OK(sparsely_settings_create((uint32_t)atoi(argv[2]), 0, &settings, &error));
    CHECK_OK(sparsely_plan_spmv(SPARSELY_NO_TRANSPOSE, &matrix, 0, settings, &plan, &error));
    x = ones(a.cols), y = ones(a.rows);
    printf("spmv %f\n", best_ms(spmv));
    y = ones(a.rows);
    printf("solve %f\n", best_ms(solve));
    return failures != 0;
}
