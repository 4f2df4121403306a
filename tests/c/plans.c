/* Settings, plans, conversions and the sparse product. */
#include <complex.h>
#include <stdlib.h>

#include <sparsely.h>

#include "check.h"

#define CSR(a) (&(sparsely_matrix){.csr = &(a)})
#define VECTOR(array) \
    (&(sparsely_dense){.value_type = SPARSELY_F64, .rows = sizeof array / sizeof *array, .cols = 1, .values = array})

enum { N = SPARSELY_NO_TRANSPOSE, T = SPARSELY_TRANSPOSE, BAD = SPARSELY_INVALID_ARGUMENT };
static const double one = 1, two = 2, zero = 0;

/* [2 0 0; 1 4 0; 0 3 8], in three formats with other widths and bases. */
static int32_t offsets[] = {0, 1, 3, 5}, cols[] = {0, 0, 1, 1, 2};
static double values[] = {2, 1, 4, 3, 8};
static const sparsely_csr csr = {
    .value_type = SPARSELY_F64, .offset_type = SPARSELY_INDEX_I32, .index_type = SPARSELY_INDEX_I32,
    .rows = 3, .cols = 3, .nnz = 5, .offsets = offsets, .col_indices = cols, .values = values};
static const sparsely_csc csc = {
    .value_type = SPARSELY_F64, .offset_type = SPARSELY_INDEX_I64, .index_type = SPARSELY_INDEX_I64,
    .base = 1, .rows = 3, .cols = 3, .nnz = 5, .offsets = (int64_t[]){1, 3, 5, 6},
    .row_indices = (int64_t[]){1, 2, 2, 3, 3}, .values = values};
static const sparsely_coo coo = {
    .value_type = SPARSELY_F64, .index_type = SPARSELY_INDEX_U16, .rows = 3, .cols = 3, .nnz = 5,
    .row_indices = (uint16_t[]){0, 1, 1, 2, 2}, .col_indices = (uint16_t[]){0, 0, 1, 1, 2},
    .values = values};
static const sparsely_matrix formats[] = {{.csr = &csr}, {.csc = &csc}, {.coo = &coo}};

static void each_plan_takes_each_format_and_new_values(const sparsely_matrix *a, uint32_t flags) {
    sparsely_settings *settings;
    sparsely_plan *spmv, *spmm, *solve;
    CHECK_OK(sparsely_settings_create(2, 0, &settings, &error));
    CHECK_OK(sparsely_plan_spmv(T, a, flags, settings, &spmv, &error));
    CHECK_OK(sparsely_plan_spmm(N, a, flags, settings, &spmm, &error));
    CHECK_OK(sparsely_plan_triangular(N, a, flags, settings, &solve, &error));
    sparsely_settings_free(settings);

    double x[] = {1, 10, 100}, y[] = {1, 1, 1}, b[] = {1, 0, 10, 1, 100, 0}, c[8] = {0};
    sparsely_dense by_rows = {.value_type = SPARSELY_F64, .rows = 3, .cols = 2, .values = b};
    sparsely_dense with_gap = {.value_type = SPARSELY_F64, .order = SPARSELY_COLUMN_MAJOR,
                               .rows = 3, .cols = 2, .leading = 4, .values = c};
    CHECK_OK(sparsely_plan_multiply(spmv, &one, VECTOR(x), &two, VECTOR(y), &error));
    CHECK_ARRAY(y, double, 14, 342, 802);
    CHECK_OK(sparsely_plan_multiply(spmm, &one, &by_rows, &zero, &with_gap, &error));
    CHECK_ARRAY(c, double, 2, 41, 830, 0, 0, 4, 3, 0);
    CHECK_OK(sparsely_plan_solve(solve, &two, &with_gap, &by_rows, &error));
    CHECK_ARRAY(b, double, 2, 0, 20, 2, 200, 0);

    /* Only a plan that borrows sees a value change, until each is given the new ones. */
    values[0] = 4;
    CHECK_OK(sparsely_plan_multiply(spmv, &one, VECTOR(x), &zero, VECTOR(y), &error));
    CHECK(y[0] == (flags ? 14 : 12));
    CHECK_OK(sparsely_plan_multiply(spmm, &one, VECTOR(x), &zero, VECTOR(y), &error));
    CHECK(y[0] == (flags ? 4 : 2));
    values[0] = 2;
    sparsely_csr other = csr;
    other.values = (double[]){1, 0, 2, 0, 4};
    sparsely_plan *plans[] = {spmv, spmm, solve};
    for (int i = 0; i < 3; i++) {
        CHECK_OK(sparsely_plan_set_values(plans[i], CSR(other), &error));
        CHECK_OK(i < 2 ? sparsely_plan_multiply(plans[i], &one, VECTOR(x), &zero, VECTOR(y), &error)
                       : sparsely_plan_solve(plans[i], &one, VECTOR(x), VECTOR(y), &error));
        CHECK(y[2] == (i < 2 ? 400 : 25));
        sparsely_plan_free(plans[i]);
    }
}

static void descriptors_are_followed(void) {
    /* These arrays are the upper triangle, which a fill mode of zero does not leave out. */
    sparsely_csc upper = {
        .value_type = SPARSELY_F64, .offset_type = SPARSELY_INDEX_I32, .index_type = SPARSELY_INDEX_I32,
        .matrix_type = SPARSELY_MATRIX_SYMMETRIC, .rows = 3, .cols = 3, .nnz = 5,
        .offsets = offsets, .row_indices = cols, .values = values};
    sparsely_matrix a = {.csc = &upper};
    sparsely_plan *plan;
    double x[] = {1, 10, 100}, y[3];
    CHECK_OK(sparsely_plan_spmv(N, &a, 0, NULL, &plan, &error));
    CHECK_OK(sparsely_plan_multiply(plan, &one, VECTOR(x), &zero, VECTOR(y), &error));
    CHECK_ARRAY(y, double, 12, 341, 830);
    sparsely_plan_free(plan);

    sparsely_dense whole = {.value_type = SPARSELY_F64};
    CHECK_OK(sparsely_to_dense(N, &a, NULL, &whole, &error));
    CHECK_ARRAY(whole.values, double, 2, 1, 0, 1, 4, 3, 0, 3, 8);
    free(whole.values);
    CHECK_FAILS(sparsely_plan_spmm(N, &a, 0, NULL, &plan, &error), SPARSELY_UNSUPPORTED, "this needs a general");
    CHECK_FAILS(sparsely_plan_triangular(N, &a, 0, NULL, &plan, &error), SPARSELY_UNSUPPORTED, "a solve needs");
}

static void conversions_change_format_types_and_base(const sparsely_matrix *a) {
    sparsely_csr rows = {.value_type = SPARSELY_F64, .offset_type = SPARSELY_INDEX_I64,
                         .index_type = SPARSELY_INDEX_I32, .base = 1};
    CHECK_OK(sparsely_to_csr(T, a, NULL, &rows, &error));
    CHECK_ARRAY(rows.offsets, int64_t, 1, 3, 5, 6);
    CHECK_ARRAY(rows.col_indices, int32_t, 1, 2, 2, 3, 3);
    CHECK(rows.rows == 3 && rows.cols == 3 && rows.nnz == 5);
    free(rows.offsets), free(rows.col_indices), free(rows.values);

    sparsely_coo entries = {.value_type = SPARSELY_F64, .index_type = SPARSELY_INDEX_I32};
    CHECK_OK(sparsely_to_coo(N, a, NULL, &entries, &error));
    CHECK_ARRAY(entries.row_indices, int32_t, 0, 1, 1, 2, 2);
    CHECK_ARRAY(entries.col_indices, int32_t, 0, 0, 1, 1, 2);
    CHECK_ARRAY(entries.values, double, 2, 1, 4, 3, 8);
    free(entries.row_indices), free(entries.col_indices), free(entries.values);

    sparsely_csr square = csr;
    CHECK_OK(sparsely_spgemm(a, a, NULL, &square, &error));
    CHECK_ARRAY(square.offsets, int32_t, 0, 1, 3, 6);
    CHECK_ARRAY(square.col_indices, int32_t, 0, 0, 1, 0, 1, 2);
    CHECK_ARRAY(square.values, double, 4, 6, 16, 3, 36, 64);
    free(square.offsets), free(square.col_indices), free(square.values);
}

static void a_dense_adjoint_becomes_csc(void) {
    sparsely_dense a = {.value_type = SPARSELY_C32, .rows = 2, .cols = 3,
                        .values = (float complex[]){0, 1 + 2 * I, 0, 3 - I, 0, 4 + I}};
    sparsely_csc adjoint = {.value_type = SPARSELY_C32, .offset_type = SPARSELY_INDEX_U16,
                            .index_type = SPARSELY_INDEX_U16};
    CHECK_OK(sparsely_to_csc(SPARSELY_CONJUGATE_TRANSPOSE, &(sparsely_matrix){.dense = &a}, NULL, &adjoint, &error));
    CHECK(adjoint.rows == 3 && adjoint.cols == 2 && adjoint.nnz == 3);
    CHECK_ARRAY(adjoint.offsets, uint16_t, 0, 1, 3);
    CHECK_ARRAY(adjoint.row_indices, uint16_t, 1, 0, 2);
    CHECK_ARRAY(adjoint.values, float, 1, -2, 3, 1, 4, -1);
    free(adjoint.offsets), free(adjoint.row_indices), free(adjoint.values);
}

static void a_wrong_matrix_is_a_status(void) {
    sparsely_plan *plan = (sparsely_plan *)&plan;
    CHECK_FAILS(sparsely_plan_spmv(N, NULL, 0, NULL, &plan, &error), BAD, "a required");
    CHECK(plan == NULL);
    CHECK_FAILS(sparsely_plan_spmv(N, formats, 0, NULL, NULL, &error), BAD, "a required");
    CHECK_FAILS(sparsely_plan_spmv(N, &(sparsely_matrix){0}, 0, NULL, &plan, &error), BAD, "a sparsely_matrix");
    CHECK_FAILS(sparsely_plan_spmv(N, &(sparsely_matrix){.csr = &csr, .coo = &coo}, 0, NULL, &plan, &error), BAD, "a sparsely_matrix");
    CHECK_FAILS(sparsely_plan_spmv(N, formats, 2, NULL, &plan, &error), BAD, "the flags");
    CHECK_FAILS(sparsely_plan_spmm(0, formats, 0, NULL, &plan, &error), BAD, "the operation");

    sparsely_csr wrong = csr, result = csr;
    wrong.values = NULL;
    CHECK_FAILS(sparsely_plan_spmv(N, CSR(wrong), 0, NULL, &plan, &error), BAD, "an array");
    wrong = csr, wrong.cols = 2, wrong.trusted = 1;
    CHECK_FAILS(sparsely_plan_spmv(N, CSR(wrong), 0, NULL, &plan, &error), SPARSELY_BAD_MATRIX, "");
    wrong = csr, wrong.nnz = 4;
    CHECK_FAILS(sparsely_to_csr(N, CSR(wrong), NULL, &result, &error), SPARSELY_BAD_MATRIX, "");
    wrong = csr, wrong.values = (double[]){2, 1, 0, 3, 8};
    CHECK_FAILS(sparsely_plan_triangular(N, CSR(wrong), 0, NULL, &plan, &error), SPARSELY_ZERO_PIVOT, "");
    CHECK(error.row == 1);
    CHECK_FAILS(sparsely_spgemm(formats, formats + 1, NULL, &result, &error), BAD, "the factors differ");
    CHECK_FAILS(sparsely_spgemm(formats, formats, NULL, NULL, &error), BAD, "a required");

    wrong = csr, wrong.cols = 70000, result.offset_type = result.index_type = SPARSELY_INDEX_U16;
    CHECK_FAILS(sparsely_to_csr(N, CSR(wrong), NULL, &result, &error), SPARSELY_OVERFLOW, "");
    result.value_type = SPARSELY_F32;
    CHECK_FAILS(sparsely_to_csr(N, formats, NULL, &result, &error), BAD, "the operands differ");
    CHECK(result.offsets == offsets && result.cols == 3);

    sparsely_settings *tight;
    sparsely_dense dense = {.value_type = SPARSELY_F64};
    CHECK_OK(sparsely_settings_create(1, 10000, &tight, &error));
    CHECK_FAILS(sparsely_plan_spmv(T, CSR(wrong), 0, tight, &plan, &error), SPARSELY_OUT_OF_MEMORY, "");
    CHECK_FAILS(sparsely_to_csr(T, CSR(wrong), tight, &(sparsely_csr){.value_type = SPARSELY_F64}, &error), SPARSELY_OUT_OF_MEMORY, "");
    CHECK_FAILS(sparsely_to_dense(N, CSR(wrong), tight, &dense, &error), SPARSELY_OUT_OF_MEMORY, "");
    sparsely_settings_free(tight);
    sparsely_settings_free(NULL), sparsely_plan_free(NULL);
}

static void a_wrong_operand_is_a_status_and_changes_nothing(void) {
    sparsely_plan *plan;
    CHECK_OK(sparsely_plan_spmv(N, formats, SPARSELY_PLAN_BORROW_VALUES, NULL, &plan, &error));
    double x[] = {1, 1, 1}, y[] = {7, 7, 7}, shorter[] = {1, 1};
    sparsely_dense to = *VECTOR(y), wrong = to;
#define REFUSED(x, y, status, start) \
    CHECK_FAILS(sparsely_plan_multiply(plan, &one, x, &zero, y, &error), status, start)
    REFUSED(NULL, &to, BAD, "a required");
    REFUSED(VECTOR(shorter), &to, SPARSELY_BAD_MATRIX, "");
    REFUSED(&to, &to, BAD, "an array that is written overlaps");
    wrong.values = values;
    REFUSED(VECTOR(x), &wrong, BAD, "an array that is written overlaps");
    wrong = to, wrong.capacity = 2;
    REFUSED(VECTOR(x), &wrong, SPARSELY_CAPACITY, "");
    wrong = to, wrong.value_type = SPARSELY_C64;
    REFUSED(VECTOR(x), &wrong, BAD, "the operands differ");
    wrong = to, wrong.rows = 1, wrong.cols = 3;
    REFUSED(VECTOR(x), &wrong, BAD, "a vector must");
    CHECK_FAILS(sparsely_plan_multiply(plan, NULL, VECTOR(x), &zero, &to, &error), BAD, "an array or a scalar");
    CHECK_FAILS(sparsely_plan_multiply(NULL, &one, VECTOR(x), &zero, &to, &error), BAD, "a required");
    CHECK_FAILS(sparsely_plan_solve(plan, &one, VECTOR(x), &to, &error), BAD, "the plan is for a product");
    CHECK_ARRAY(y, double, 7, 7, 7);

    sparsely_csr fewer = csr;
    fewer.nnz = 4;
    CHECK_FAILS(sparsely_plan_set_values(plan, CSR(fewer), &error), BAD, "the value type or nnz");
    sparsely_plan_free(plan);
}

int main(void) {
    for (int format = 0; format < 3; format++) {
        each_plan_takes_each_format_and_new_values(&formats[format], 0);
        each_plan_takes_each_format_and_new_values(&formats[format], SPARSELY_PLAN_BORROW_VALUES);
        conversions_change_format_types_and_base(&formats[format]);
    }
    descriptors_are_followed();
    a_dense_adjoint_becomes_csc();
    a_wrong_matrix_is_a_status();
    a_wrong_operand_is_a_status_and_changes_nothing();
    return failures != 0;
}
