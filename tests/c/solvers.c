/* The solvers of sparsely_core.h, which must behave alike in both libraries. */
#include <complex.h>

#include "check.h"

enum { N = 3, ROOM = 1024 };

/* [4 1 0; 1 5 2; 0 2 6], whole and by its upper triangle, times (1, 2, 3). */
static int32_t offsets[] = {0, 2, 5, 7}, cols[] = {0, 1, 0, 1, 2, 1, 2};
static int32_t upper_offsets[] = {1, 3, 5, 6}, upper_cols[] = {1, 2, 2, 3, 3};
static double values[] = {4, 1, 1, 5, 2, 2, 6}, upper_values[] = {4, 1, 5, 2, 6}, b[] = {6, 17, 22};
static double x[N], work[ROOM], storage[ROOM];

#define MATRIX .value_type = SPARSELY_F64, .offset_type = SPARSELY_INDEX_I32, \
               .index_type = SPARSELY_INDEX_I32, .rows = N, .cols = N
static const sparsely_csr whole = {MATRIX, .nnz = 7, .offsets = offsets, .col_indices = cols,
                                   .values = values};
static const sparsely_csr upper = {MATRIX, .base = 1, .matrix_type = SPARSELY_MATRIX_SYMMETRIC,
                                   .nnz = 5, .offsets = upper_offsets, .col_indices = upper_cols,
                                   .values = upper_values};

/* Checks the solution, and clears it for the next solve. */
static int is_solved(void) {
    double distance = 0;
    for (int row = 0; row < N; x[row++] = 0) distance += (x[row] - row - 1) * (x[row] - row - 1);
    return distance < 1e-14;
}

typedef sparsely_status method(const sparsely_csr *, sparsely_preconditioner *, const void *, void *,
                               sparsely_iteration *, sparsely_error *);

static void each_method_solves_in_its_workspace(void) {
    method *methods[] = {sparsely_cg, sparsely_minres, sparsely_bicgstab, sparsely_gmres};
    sparsely_preconditioner m[3];
    CHECK_OK(sparsely_jacobi(&upper, 1, storage, N, &m[0], &error));
    CHECK_OK(sparsely_ic0(&whole, storage + 8, 7, &m[1], &error));
    CHECK_OK(sparsely_ilu0(&whole, storage + 16, 7, &m[2], &error));
    for (int number = SPARSELY_CG; number <= SPARSELY_GMRES; number++) {
        size_t length = sparsely_krylov_workspace(number, N, N, 0);
        sparsely_iteration it = {.work = work + ROOM - length, .work_length = length};
        CHECK_OK(methods[number - 1](&upper, NULL, b, x, &it, &error));
        CHECK(is_solved() && it.reason == SPARSELY_CONVERGED && it.iterations == N);
        for (int which = 0; which < 3; which++) {
            CHECK_OK(methods[number - 1](&whole, &m[which], b, x, &it, &error));
            /* Factors of a tridiagonal matrix have no fill to drop. */
            CHECK(is_solved() && it.residual < 1e-6 && (which == 0 || it.iterations == 1));
        }
        it.work_length--;
        CHECK_FAILS(methods[number - 1](&whole, NULL, b, x, &it, &error), SPARSELY_CAPACITY,
                    "`work_length`");
        CHECK(error.needed == length);
    }

    /* The first two columns alone cannot give b. */
    sparsely_csr tall = {MATRIX, .nnz = 3, .offsets = (int32_t[]){0, 1, 2, 3},
                         .col_indices = (int32_t[]){0, 1, 1}, .values = (double[]){6, 1, 1}};
    sparsely_iteration it = {.work = work, .work_length = sparsely_krylov_workspace(SPARSELY_LSQR, N, 2, 0)};
    tall.cols = 2;
    CHECK_OK(sparsely_lsqr(&tall, b, x, &it, &error));
    CHECK(it.reason == SPARSELY_LEAST_SQUARES && x[1] > 19.4999 && x[1] < 19.5001 && !is_solved());
    CHECK_FAILS(sparsely_cg(&tall, NULL, b, x, &it, &error), SPARSELY_BAD_MATRIX, "the matrix is not square");
    CHECK(sparsely_krylov_workspace(0, N, N, 0) == 0);
}

static void a_failure_is_a_status(void) {
    sparsely_iteration it = {.max_iterations = 1, .work = work, .work_length = ROOM};
    sparsely_preconditioner m;
    CHECK_FAILS(sparsely_cg(&whole, NULL, b, x, &it, &error), SPARSELY_NOT_CONVERGED, "the iteration limit");
    CHECK(it.reason == SPARSELY_ITERATION_LIMIT && it.iterations == 1 && it.residual > 0.1);
    CHECK(!is_solved());
    CHECK_FAILS(sparsely_cg(&whole, NULL, b, b, &it, &error), SPARSELY_INVALID_ARGUMENT, "an array that");
    CHECK_FAILS(sparsely_cg(&whole, NULL, NULL, x, &it, &error), SPARSELY_INVALID_ARGUMENT, "an array or");
    CHECK_FAILS(sparsely_cg(&whole, NULL, b, x, NULL, &error), SPARSELY_INVALID_ARGUMENT, "a required");
    CHECK_OK(sparsely_jacobi(&whole, 0, work, N, &m, &error));
    CHECK_FAILS(sparsely_cg(&whole, &m, b, x, &it, &error), SPARSELY_INVALID_ARGUMENT, "an array that");
    CHECK_FAILS(sparsely_ilu0(&upper, storage, ROOM, &m, &error), SPARSELY_UNSUPPORTED, "ILU0");
    CHECK_FAILS(sparsely_ic0(&upper, storage, ROOM, &m, &error), SPARSELY_UNSUPPORTED, "IC0");
    CHECK_FAILS(sparsely_jacobi(&whole, 0, storage, 2, &m, &error), SPARSELY_CAPACITY, "`length`");
    CHECK_FAILS(sparsely_cg(&whole, &m, b, x, &it, &error), SPARSELY_INVALID_ARGUMENT, "the preconditioner");
    it.restart = 65;
    CHECK_FAILS(sparsely_gmres(&whole, NULL, b, x, &it, &error), SPARSELY_UNSUPPORTED, "GMRES");
    it.rtol = -1;
    CHECK_FAILS(sparsely_cg(&whole, NULL, b, x, &it, &error), SPARSELY_INVALID_ARGUMENT, "a tolerance");
}

static size_t scratch[ROOM];
static int32_t analysis[ROOM];

static void ldlt_analyses_factors_and_solves(void) {
    const int32_t order[] = {2, 0, 1};
    sparsely_ldlt ldlt = {.factor = storage};
    size_t words = sparsely_ldlt_analyse_workspace(N, upper.nnz);
    CHECK_FAILS(sparsely_ldlt_analyse(&whole, order, &ldlt, scratch, ROOM, &error), SPARSELY_UNSUPPORTED, "LDLT");
    CHECK_FAILS(sparsely_ldlt_analyse(&upper, order, &ldlt, scratch, words - 1, &error), SPARSELY_CAPACITY,
                "`work_length`");
    CHECK_FAILS(sparsely_ldlt_analyse(&upper, (int32_t[]){0, 1, 1}, &ldlt, scratch, words, &error),
                SPARSELY_BAD_MATRIX, "");
    CHECK_FAILS(sparsely_ldlt_analyse(&upper, order, &ldlt, scratch, words, &error), SPARSELY_CAPACITY,
                "`analysis_capacity`");
    ldlt.analysis_capacity = error.needed, ldlt.analysis = analysis + ROOM - error.needed;
    CHECK_OK(sparsely_ldlt_analyse(&upper, order, &ldlt, scratch, words, &error));
    CHECK(ldlt.fill_mode == SPARSELY_FILL_UPPER && sparsely_ldlt_factor_length(&ldlt) == 5);
    CHECK_FAILS(sparsely_ldlt_factor(&ldlt, upper_values, NULL, work, N, &error), SPARSELY_CAPACITY,
                "`factor_capacity`");
    ldlt.factor_capacity = 5;
    CHECK_OK(sparsely_ldlt_factor(&ldlt, upper_values, NULL, work, N, &error));
    memcpy(x, b, sizeof x);
    CHECK_OK(sparsely_ldlt_solve(&ldlt, x, &error));
    CHECK(is_solved() && ldlt.negative_pivots == 0);
    CHECK_FAILS(sparsely_ldlt_solve(&ldlt, storage, &error), SPARSELY_INVALID_ARGUMENT, "an array that");

    /* A KKT matrix, whose zero comes first. */
    const double kkt[] = {4, 1, 5, 2, 0}, c[] = {6, 17, 4};
    uint8_t is_negative[] = {0, 0, 1};
    sparsely_regularisation signs = {.is_negative = is_negative};
    sparsely_iteration it = {.rtol = 1e-12, .work = work, .work_length = 2 * N};
    CHECK_FAILS(sparsely_ldlt_factor(&ldlt, kkt, NULL, work, N, &error), SPARSELY_ZERO_PIVOT, "");
    CHECK(error.row == 2);
    CHECK_OK(sparsely_ldlt_factor(&ldlt, kkt, &signs, work, N, &error));
    CHECK_OK(sparsely_ldlt_refine(&ldlt, kkt, c, x, &it, &error));
    CHECK(is_solved() && it.iterations > 1 && ldlt.negative_pivots == 1 && ldlt.replaced_pivots == 0);
    signs.replacement = 1;
    CHECK_OK(sparsely_ldlt_factor(&ldlt, kkt, &signs, work, N, &error));
    CHECK(ldlt.replaced_pivots == 1);
    is_negative[0] = 2;
    CHECK_FAILS(sparsely_ldlt_factor(&ldlt, kkt, &signs, work, N, &error), SPARSELY_INVALID_ARGUMENT, "an element");
}

static void a_hermitian_matrix_is_conjugated(void) {
    /* [2 -i; i 3] times (1, 2). */
    float complex entries[] = {2, I, 3}, rhs[] = {2 - 2 * I, 6 + I}, found[2] = {0}, room[6], factor[3];
    uint16_t indices[32];
    sparsely_csr a = {.value_type = SPARSELY_C32, .offset_type = SPARSELY_INDEX_U16,
                      .index_type = SPARSELY_INDEX_U16, .matrix_type = SPARSELY_MATRIX_HERMITIAN,
                      .rows = 2, .cols = 2, .nnz = 3, .offsets = (uint16_t[]){0, 1, 3},
                      .col_indices = (uint16_t[]){0, 0, 1}, .values = entries};
    sparsely_ldlt ldlt = {.analysis = indices, .analysis_capacity = 32, .factor = factor, .factor_capacity = 3};
    CHECK_OK(sparsely_cg(&a, NULL, rhs, found, &(sparsely_iteration){.work = room, .work_length = 6}, &error));
    CHECK_OK(sparsely_ldlt_analyse(&a, (uint16_t[]){1, 0}, &ldlt, scratch, ROOM, &error));
    CHECK_OK(sparsely_ldlt_factor(&ldlt, entries, NULL, room, 2, &error));
    CHECK_OK(sparsely_ldlt_solve(&ldlt, rhs, &error));
    for (int row = 0; row < 2; row++) {
        float complex by_cg = found[row] - (row + 1), by_ldlt = rhs[row] - (row + 1);
        CHECK(crealf(by_cg * conjf(by_cg) + by_ldlt * conjf(by_ldlt)) < 1e-8f);
    }
    a.matrix_type = SPARSELY_MATRIX_SYMMETRIC;
    CHECK_FAILS(sparsely_ldlt_analyse(&a, (uint16_t[]){1, 0}, &ldlt, scratch, ROOM, &error),
                SPARSELY_UNSUPPORTED, "LDLT");
}

int main(void) {
    each_method_solves_in_its_workspace();
    a_failure_is_a_status();
    ldlt_analyses_factors_and_solves();
    a_hermitian_matrix_is_conjugated();
    return failures != 0;
}
