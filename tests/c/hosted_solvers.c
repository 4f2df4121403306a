/* The solvers of sparsely.h: in one call, in steps, and on an operator. */
#include <complex.h>
#include <math.h>

#include <sparsely.h>

#include "check.h"

#define VECTOR(array) \
    (&(sparsely_dense){.value_type = SPARSELY_F64, .rows = sizeof array / sizeof *array, .cols = 1, .values = array})
#define OPTIONS(...) (&(sparsely_solver_options){__VA_ARGS__})

enum { BAD = SPARSELY_INVALID_ARGUMENT };

/* The lower triangle of [4 1 0; 1 3 1; 0 1 2], which takes (1, 2, 3) to b. */
static double values[] = {4, 1, 3, 1, 2}, b[] = {6, 10, 8};
static const sparsely_csc lower = {
    .value_type = SPARSELY_F64, .offset_type = SPARSELY_INDEX_I64, .index_type = SPARSELY_INDEX_I32,
    .base = 1, .matrix_type = SPARSELY_MATRIX_SYMMETRIC, .rows = 3, .cols = 3, .nnz = 5,
    .offsets = (int64_t[]){1, 3, 5, 6}, .row_indices = (int32_t[]){1, 2, 2, 3, 3}, .values = values};
static const sparsely_matrix a = {.csc = &lower};

static int is_near(const double *x, double first, double second, double third) {
    return fabs(x[0] - first) + fabs(x[1] - second) + fabs(x[2] - third) < 1e-6;
}

static void each_method_and_preconditioner_is_the_one_that_runs(void) {
    for (sparsely_method method = SPARSELY_CG; method <= SPARSELY_LU; method++) {
        sparsely_preconditioning last = method == SPARSELY_GMRES ? SPARSELY_PRECONDITION_AMG : SPARSELY_PRECONDITION_NONE;
        for (sparsely_preconditioning with = SPARSELY_PRECONDITION_NONE; with <= last; with++) {
            double x[] = {NAN, NAN, NAN};
            sparsely_solver *solver;
            sparsely_solver_options choice = {0};
            sparsely_iteration iteration = {.rtol = 1e-12};
            CHECK_OK(sparsely_solver_analyse(&a, OPTIONS(.method = method, .preconditioner = with), NULL, &solver, &error));
            CHECK_OK(sparsely_solver_solve(solver, VECTOR(b), VECTOR(x), &iteration, &error));
            CHECK_OK(sparsely_solver_choice(solver, &choice, &error));
            CHECK(choice.method == method && choice.preconditioner == with);
            CHECK(is_near(x, 1, 2, 3) && iteration.reason == SPARSELY_CONVERGED && iteration.residual < 1e-10);
            sparsely_solver_free(solver);
        }
    }
}

static void a_solver_takes_new_values_and_several_columns(void) {
    sparsely_solver *solver;
    CHECK_OK(sparsely_solver_analyse(&a, NULL, NULL, &solver, &error));
    sparsely_csc other = lower;
    sparsely_matrix next = {.csc = &other};
    double both[] = {6, 12, 10, 20, 8, 16}, x[] = {NAN, NAN, NAN, 7, NAN, NAN, NAN};
    sparsely_dense sides = {.value_type = SPARSELY_F64, .rows = 3, .cols = 2, .values = both};
    sparsely_dense with_gap = {.value_type = SPARSELY_F64, .order = SPARSELY_COLUMN_MAJOR,
                               .rows = 3, .cols = 2, .leading = 4, .values = x};

    other.values = (double[]){8, 2, NAN, 2, 4};
    CHECK_FAILS(sparsely_solver_factor(solver, &next, &error), SPARSELY_BAD_MATRIX, "");
    CHECK_FAILS(sparsely_solver_solve(solver, &sides, &with_gap, NULL, &error), SPARSELY_BAD_MATRIX, "");
    other.values = (double[]){8, 2, 6, 2, 4};
    CHECK_OK(sparsely_solver_factor(solver, &next, &error));
    CHECK_OK(sparsely_solver_solve(solver, &sides, &with_gap, NULL, &error));
    CHECK(is_near(x, 0.5, 1, 1.5) && x[3] == 7 && is_near(x + 4, 1, 2, 3));

    other.nnz = 4;
    CHECK_FAILS(sparsely_solver_factor(solver, &next, &error), BAD, "the value type or nnz");
    CHECK_FAILS(sparsely_solver_factor(NULL, &a, &error), BAD, "a required");
    CHECK_FAILS(sparsely_solver_solve(solver, VECTOR(b), &with_gap, NULL, &error), SPARSELY_BAD_MATRIX, "");
    CHECK_FAILS(sparsely_solver_solve(solver, VECTOR(b), VECTOR(b), NULL, &error), BAD, "an array that is written");
    CHECK_FAILS(sparsely_solver_choice(solver, NULL, &error), BAD, "a required");
    CHECK(is_near(x, 0.5, 1, 1.5) && is_near(b, 6, 10, 8));
    sparsely_solver_free(solver), sparsely_solver_free(NULL);
}

static void one_call_follows_its_options_and_reports_failure(void) {
    double x[] = {1, 2, 3};
    sparsely_iteration iteration = {.max_iterations = 1};
    sparsely_solver_options cg = {.method = SPARSELY_CG, .preconditioner = SPARSELY_PRECONDITION_NONE,
                                  .flags = SPARSELY_SOLVE_FROM_GUESS};
    CHECK_OK(sparsely_solve(&a, VECTOR(b), VECTOR(x), &cg, NULL, &iteration, &error));
    CHECK(iteration.iterations == 0);
    cg.flags = 0;
    CHECK_FAILS(sparsely_solve(&a, VECTOR(b), VECTOR(x), &cg, NULL, &iteration, &error), SPARSELY_NOT_CONVERGED, "");
    CHECK(iteration.reason == SPARSELY_ITERATION_LIMIT && iteration.iterations == 1 && iteration.residual > 0.01);

    sparsely_csc general = lower;
    general.matrix_type = SPARSELY_MATRIX_GENERAL;
    CHECK_OK(sparsely_solve(&(sparsely_matrix){.csc = &general}, VECTOR(b), VECTOR(x),
                            OPTIONS(.op = SPARSELY_TRANSPOSE), NULL, NULL, &error));
    CHECK(is_near(x, 1, 2, 4));

#define REFUSED(options, iteration, start) \
    CHECK_FAILS(sparsely_solve(&a, VECTOR(b), VECTOR(x), options, NULL, iteration, &error), BAD, start)
    REFUSED(OPTIONS(.method = -1), NULL, "the method");
    REFUSED(OPTIONS(.preconditioner = 6), NULL, "the preconditioner");
    REFUSED(OPTIONS(.flags = 2), NULL, "the flags");
    REFUSED(OPTIONS(.reserved = {1}), NULL, "the reserved");
    REFUSED(NULL, &(sparsely_iteration){.rtol = NAN}, "a tolerance");
    REFUSED(NULL, &(sparsely_iteration){.restart = 5}, "here the restart");
    CHECK_FAILS(sparsely_solve(&a, NULL, VECTOR(x), NULL, NULL, NULL, &error), BAD, "a required");
    CHECK(is_near(x, 1, 2, 4));
}

static void a_hermitian_triangle_is_mirrored_with_its_conjugates(void) {
    sparsely_csr upper = {
        .value_type = SPARSELY_C32, .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16,
        .matrix_type = SPARSELY_MATRIX_HERMITIAN, .rows = 2, .cols = 2, .nnz = 3,
        .offsets = (uint16_t[]){0, 2, 3}, .col_indices = (uint16_t[]){0, 1, 1},
        .values = (float complex[]){2, I, 2}};
    float complex x[2];
    sparsely_dense sides = {.value_type = SPARSELY_C32, .rows = 2, .cols = 1,
                            .values = (float complex[]){2 + I, 2 - I}}, solution = sides;
    solution.values = x;
    CHECK_OK(sparsely_solve(&(sparsely_matrix){.csr = &upper}, &sides, &solution, NULL, NULL, NULL, &error));
    CHECK(cabsf(x[0] - 1) + cabsf(x[1] - 1) < 1e-4);
}

/* The context counts the calls that may still succeed. */
static int32_t multiply(void *context, const void *from, void *to) {
    const double *x = from;
    double *y = to;
    y[0] = 4 * x[0] + x[1], y[1] = x[0] + 3 * x[1] + x[2], y[2] = x[1] + 2 * x[2];
    return --*(int *)context < 0;
}

static int32_t invert(void *context, const void *from, void *to) {
    const double *r = from;
    double *z = to;
    z[0] = (5 * r[0] - 2 * r[1] + r[2]) / 18, z[1] = (-2 * r[0] + 8 * r[1] - 4 * r[2]) / 18;
    z[2] = (r[0] - 4 * r[1] + 11 * r[2]) / 18;
    return --*(int *)context < 0;
}

static void an_operator_needs_no_matrix(void) {
    int calls = 1000;
    sparsely_operator op = {.value_type = SPARSELY_F64, .rows = 3, .cols = 3, .apply = multiply,
                            .apply_adjoint = multiply, .context = &calls};
    sparsely_iteration iteration = {0};
    double x[3];
#define SOLVE(options) sparsely_solve_operator(&op, VECTOR(b), VECTOR(x), options, NULL, &iteration, &error)
    for (sparsely_method method = SPARSELY_METHOD_AUTO; method <= SPARSELY_LSQR; method++) {
        x[0] = NAN, op.precondition = NULL;
        CHECK_OK(SOLVE(OPTIONS(.method = method)));
        CHECK(is_near(x, 1, 2, 3) && iteration.iterations == 3);
        op.precondition = invert;
        if (method != SPARSELY_LSQR) {
            CHECK_OK(SOLVE(OPTIONS(.method = method)));
            CHECK(is_near(x, 1, 2, 3) && iteration.iterations == 1);
        }
    }
    CHECK_FAILS(SOLVE(OPTIONS(.method = SPARSELY_LSQR)), SPARSELY_UNSUPPORTED, "LSQR takes no");
    CHECK_FAILS(SOLVE(OPTIONS(.method = SPARSELY_LU)), SPARSELY_UNSUPPORTED, "an operator takes");
    op.precondition = NULL;
    CHECK_OK(SOLVE(OPTIONS(.restart = 2)));
    CHECK(iteration.iterations > 3);
    calls = 2;
    CHECK_FAILS(SOLVE(NULL), SPARSELY_IO, "a callback failed");
    CHECK(calls == -1);
    op.rows = op.cols = 4;
    CHECK_FAILS(SOLVE(NULL), SPARSELY_BAD_MATRIX, "");
    op.apply = NULL;
    CHECK_FAILS(SOLVE(NULL), BAD, "the operator lacks");
}

int main(void) {
    each_method_and_preconditioner_is_the_one_that_runs();
    a_solver_takes_new_values_and_several_columns();
    one_call_follows_its_options_and_reports_failure();
    a_hermitian_triangle_is_mirrored_with_its_conjugates();
    an_operator_needs_no_matrix();
    return failures != 0;
}
