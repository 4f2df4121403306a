/* sparsely_core.h, which must behave alike in the freestanding and in the hosted library. */
#include <complex.h>
#include <math.h>

#include "check.h"

#define BANNER "%%MatrixMarket matrix "

/* [2 0 1; 0 4 0; 1 0 8], whose last line has no end. */
static const char SYMMETRIC[] =
    BANNER "coordinate real symmetric\n% note\n3 3 4\n3 1 1\n1 1 2\n2 2 4\n3 3 8";

static uint16_t rows[8], cols[8];
static float values[8];

static sparsely_coo empty_coo(size_t capacity) {
    return (sparsely_coo){.value_type = SPARSELY_F32, .index_type = SPARSELY_INDEX_U16,
                          .capacity = capacity, .row_indices = rows, .col_indices = cols,
                          .values = values};
}

static sparsely_status parse(const char *text, size_t step, uint32_t flags, sparsely_coo *coo) {
    sparsely_parser parser;
    sparsely_status status = sparsely_parser_init(&parser, coo->value_type, flags, &error);
    for (size_t at = 0, size = strlen(text); status == SPARSELY_OK && at < size; at += step) {
        size_t take = size - at < step ? size - at : step;
        status = sparsely_parser_feed(&parser, text + at, take, NULL, coo, &error);
    }
    return status != SPARSELY_OK ? status : sparsely_parser_finish(&parser, coo, &error);
}

static void chunks_change_nothing(void) {
    for (size_t step = 1; step <= sizeof SYMMETRIC; step++) {
        sparsely_coo coo = empty_coo(5);
        memset(values, 0, sizeof values);
        CHECK_OK(parse(SYMMETRIC, step, 0, &coo));
        CHECK(coo.rows == 3 && coo.cols == 3 && coo.nnz == 5);
        CHECK_ARRAY(rows, uint16_t, 2, 0, 0, 1, 2);
        CHECK_ARRAY(cols, uint16_t, 0, 2, 0, 1, 2);
        CHECK_ARRAY(values, float, 1, 1, 2, 4, 8);
    }
}

static void a_full_matrix_loses_nothing(void) {
    sparsely_parser parser;
    sparsely_header header;
    sparsely_coo coo = empty_coo(0);
    size_t at = 0, used, size = strlen(SYMMETRIC);
    CHECK_OK(sparsely_parser_init(&parser, SPARSELY_F32, 0, &error));
    CHECK(!sparsely_parser_header(&parser, &header));
    CHECK_FAILS(sparsely_parser_feed(&parser, SYMMETRIC, size, &at, &coo, &error),
                SPARSELY_CAPACITY, "`capacity` is too small: 8 is enough");
    CHECK(error.needed == 8 && sparsely_parser_header(&parser, &header));
    CHECK(header.layout == SPARSELY_COORDINATE && header.field == SPARSELY_REAL);
    CHECK(header.symmetry == SPARSELY_SYMMETRIC && !header.is_vector);
    CHECK(header.rows == 3 && header.cols == 3 && header.entries == 4 && header.capacity == 8);

    float digits = 0;
    sparsely_status status;
    coo.capacity = 1;
    do {
        coo.nnz = 0;
        status = sparsely_parser_feed(&parser, SYMMETRIC + at, size - at, &used, &coo, NULL);
        at += used;
        digits = 10 * digits + values[0];
    } while (status == SPARSELY_CAPACITY);
    CHECK(status == SPARSELY_OK && at == size && digits == 1124);
    CHECK_FAILS(sparsely_parser_finish(&parser, &coo, &error), SPARSELY_CAPACITY, "");
    coo.nnz = 0;
    CHECK_OK(sparsely_parser_finish(&parser, &coo, &error));
    CHECK(coo.nnz == 1 && values[0] == 8);
    CHECK_FAILS(sparsely_parser_feed(&parser, "1", 1, NULL, &coo, &error),
                SPARSELY_INVALID_ARGUMENT, "the file has been finished");
}

static void each_remedy_reads_its_file(void) {
    const struct { const char *text; uint32_t remedy; } files[] = {
        {BANNER "coordinate real general\n2 2 1\n0 1 5\n", SPARSELY_READ_ZERO_BASED},
        {BANNER "coordinate real general\n2 2 1\n1 1 5 6\n", SPARSELY_READ_IGNORE_EXTRA_COLUMNS},
        {BANNER "coordinate real symmetric\n2 3 1\n1 1 5\n", SPARSELY_READ_AS_GENERAL},
        {BANNER "coordinate real symmetric\n3 3 2\n2 1 5\n1 3 6\n", SPARSELY_READ_TRUST_SYMMETRY},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        sparsely_coo refused = empty_coo(8), coo = refused;
        CHECK_FAILS(parse(files[i].text, 7, 0, &refused), SPARSELY_BAD_FILE, "");
        CHECK(error.remedy == files[i].remedy);
        CHECK_OK(parse(files[i].text, 7, error.remedy, &coo));
        CHECK(values[0] == 5);
    }
    sparsely_coo coo = empty_coo(8);
    coo.base = 1;
    CHECK_OK(parse(SYMMETRIC, 9, SPARSELY_READ_STORED_ONLY, &coo));
    CHECK(coo.nnz == 4);
    CHECK_ARRAY(rows, uint16_t, 3, 1, 2, 3);
    coo = empty_coo(2);
    CHECK_OK(parse(BANNER "array integer general\n2 2\n0\n7\n9\n0\n", 9, 0, &coo));
    CHECK_ARRAY(values, float, 7, 9);
}

static void errors_have_a_place_and_stay(void) {
    static const char text[] = BANNER "coordinate real general\n2 2 1\n1 1 x\n";
    static sparsely_parser parser;
    sparsely_coo coo = empty_coo(8);
    CHECK_FAILS(sparsely_parser_finish(&parser, &coo, &error), SPARSELY_INVALID_ARGUMENT,
                "the parser has not been initialised");
    CHECK_OK(sparsely_parser_init(&parser, SPARSELY_F32, 0, &error));
    CHECK_FAILS(sparsely_parser_feed(&parser, text, strlen(text), NULL, &coo, &error),
                SPARSELY_BAD_FILE, "3:5: `x` is not a number");
    CHECK_FAILS(sparsely_parser_finish(&parser, &coo, &error), SPARSELY_BAD_FILE, "3:5: ");
    CHECK(error.line == 3 && error.column == 5);

    char cut[5];
    CHECK(sparsely_error_message(&error, cut, sizeof cut) == 24 && strcmp(cut, "3:5:") == 0);
    CHECK(sparsely_error_message(&error, NULL, 0) == 24);
    CHECK(sparsely_error_message(&(sparsely_error){0}, cut, sizeof cut) == 0 && cut[0] == 0);
    CHECK(strcmp(sparsely_status_string(SPARSELY_INTERNAL), "internal fault") == 0);
    CHECK(strcmp(sparsely_status_string(-1), "unknown status") == 0);

    CHECK_FAILS(parse(BANNER "coordinate real general\n2 2 1\n", 64, 0, &coo), SPARSELY_BAD_FILE,
                "3:1: the file ends after 0 of its 1 entries");
    CHECK_OK(parse(BANNER "coordinate real general\n65536 1 0\n", 64, 0, &coo));
    CHECK_FAILS(parse(BANNER "coordinate real general\n65537 1 0\n", 64, 0, &coo),
                SPARSELY_OVERFLOW, "");
    CHECK_FAILS(parse(SYMMETRIC, 64, 1 << 20, &coo), SPARSELY_INVALID_ARGUMENT, "the flags");
    coo.col_indices = rows + 7;
    CHECK_FAILS(parse(SYMMETRIC, 64, 0, &coo), SPARSELY_INVALID_ARGUMENT, "an array");
}

static void a_bad_file_leaves_no_entries(void) {
    sparsely_coo coo = empty_coo(8);
    CHECK_OK(parse(BANNER "coordinate real general\n2 2 1\n1 1 7\n", 64, 0, &coo));
    CHECK_FAILS(parse(BANNER "coordinate real general\n2 2 2\n1 1 5\n2 2 x\n", 3, 0, &coo),
                SPARSELY_BAD_FILE, "4:5: ");
    CHECK(coo.nnz == 1 && values[0] == 7);
}

/* One letter for each file that `text` ends: its status, or the number of its entries. */
static const char *receive(const char *text, size_t step) {
    static char log[16];
    sparsely_parser parser;
    sparsely_coo coo = empty_coo(5);
    size_t count = 0;
    CHECK_OK(sparsely_parser_init(&parser, SPARSELY_F32, 0, &error));
    for (size_t used, left = strlen(text); left > 0; text += used, left -= used) {
        sparsely_status status =
            sparsely_parser_receive(&parser, text, left < step ? left : step, &used, &coo, &error);
        if (status == SPARSELY_NEED_MORE) continue;
        CHECK(status == SPARSELY_OK ? values[coo.nnz - 1] == 8 : coo.nnz == 0);
        CHECK(status != SPARSELY_CAPACITY || error.needed == 6);
        log[count++] = status == SPARSELY_OK ? (char)('0' + coo.nnz) : "...b.co"[status];
    }
    CHECK(sparsely_parser_feed(&parser, "1", 1, NULL, &coo, &error) == SPARSELY_INVALID_ARGUMENT);
    CHECK(sparsely_parser_finish(&parser, &coo, &error) == SPARSELY_INVALID_ARGUMENT);
    log[count] = 0;
    return log;
}

static void a_link_carries_many_files(void) {
    char text[512];
    for (size_t step = 1; step < 100; step++) {
        snprintf(text, sizeof text, "%s\n%s%s%s%s\r\n%s", SYMMETRIC,
                 BANNER "array real general\n2 1\n1\nx\n", BANNER "array real general\n70000 1\n1\n",
                 BANNER "array real general\n7 1\n1 2 3 0 4 5 6\n", SYMMETRIC,
                 BANNER "array real general\n2 1\n0\n8\n");
        CHECK(strcmp(receive(text, step), "5boc51") == 0);
        for (int cut = 14; cut < (int)sizeof SYMMETRIC; cut++) {
            snprintf(text, sizeof text, "%.*s%s\n", cut, SYMMETRIC, SYMMETRIC);
            CHECK(strcmp(receive(text, step), "b5") == 0);
        }
    }
}

static void assembles_multiplies_and_solves(void) {
    uint16_t offsets[4], indices[5];
    float entries[5], x[] = {1, 10, 100}, y[] = {NAN, NAN, NAN}, zero = 0, one = 1, two = 2;
    sparsely_coo coo = empty_coo(8);
    sparsely_csr a = {.value_type = SPARSELY_F32, .offset_type = SPARSELY_INDEX_U16,
                      .index_type = SPARSELY_INDEX_U16, .base = 1, .capacity = 4,
                      .offset_capacity = 3, .offsets = offsets, .col_indices = indices,
                      .values = entries};
    CHECK_OK(parse(SYMMETRIC, 64, 0, &coo));
    CHECK_FAILS(sparsely_coo_to_csr(&coo, &a, &error), SPARSELY_CAPACITY, "`offset_capacity`");
    a.offset_capacity = error.needed;
    CHECK_FAILS(sparsely_coo_to_csr(&coo, &a, &error), SPARSELY_CAPACITY, "`capacity`");
    a.capacity = error.needed;
    CHECK_OK(sparsely_coo_to_csr(&coo, &a, &error));
    CHECK_ARRAY(offsets, uint16_t, 1, 3, 4, 6);
    CHECK_ARRAY(indices, uint16_t, 1, 3, 2, 1, 3);

    CHECK_OK(sparsely_spmv(SPARSELY_NO_TRANSPOSE, &one, &a, x, &zero, y, &error));
    CHECK_ARRAY(y, float, 102, 40, 801);
    a.matrix_type = SPARSELY_MATRIX_TRIANGULAR;
    CHECK_OK(sparsely_spmv(SPARSELY_NO_TRANSPOSE, &two, &a, x, &one, y, &error));
    CHECK_ARRAY(y, float, 106, 120, 2403);
    CHECK_OK(sparsely_spsv(SPARSELY_TRANSPOSE, &one, &a, (float[]){102, 40, 800}, y, &error));
    CHECK_ARRAY(y, float, 1, 10, 100);

    entries[2] = 0;
    CHECK_FAILS(sparsely_spsv(SPARSELY_NO_TRANSPOSE, &one, &a, x, y, &error), SPARSELY_ZERO_PIVOT,
                "zero pivot in row 2");
    CHECK(error.row == 1);
    a.fill_mode = SPARSELY_FILL_UPPER, a.diag_type = SPARSELY_DIAG_UNIT;
    CHECK_OK(sparsely_spsv(SPARSELY_NO_TRANSPOSE, &one, &a, x, y, &error));
    CHECK_ARRAY(y, float, -99, 10, 100);

    sparsely_csr unset = a;
    unset.matrix_type = unset.fill_mode = unset.diag_type = 0;
    CHECK_FAILS(sparsely_spsv(SPARSELY_NO_TRANSPOSE, &one, &unset, x, y, &error),
                SPARSELY_BAD_MATRIX, "the matrix has entries on both sides");
    unset.nnz = 4, unset.offsets = (uint16_t[]){1, 3, 4, 5};
    unset.col_indices = (uint16_t[]){1, 3, 2, 3}, unset.values = (float[]){2, 1, 5, 4};
    float found[3];
    CHECK_OK(sparsely_spsv(SPARSELY_NO_TRANSPOSE, &one, &unset, x, found, &error));
    CHECK_ARRAY(found, float, -12, 2, 25);
    unset.matrix_type = SPARSELY_MATRIX_SYMMETRIC;
    CHECK_OK(sparsely_spmv(SPARSELY_NO_TRANSPOSE, &one, &unset, x, &zero, found, &error));
    CHECK_ARRAY(found, float, 102, 50, 401);

    CHECK_FAILS(sparsely_spmv(0, &one, &a, x, &zero, y, &error), SPARSELY_INVALID_ARGUMENT,
                "the operation");
    CHECK_FAILS(sparsely_spmv(SPARSELY_TRANSPOSE, &one, &a, y, &zero, y, &error),
                SPARSELY_INVALID_ARGUMENT, "an array that is written overlaps");
    CHECK_FAILS(sparsely_spmv(SPARSELY_TRANSPOSE, NULL, &a, x, &zero, y, &error),
                SPARSELY_INVALID_ARGUMENT, "an array or a scalar is NULL");
    CHECK_FAILS(sparsely_spmv(SPARSELY_TRANSPOSE, &one, NULL, x, &zero, y, &error),
                SPARSELY_INVALID_ARGUMENT, "a required argument is NULL");
    a.matrix_type = SPARSELY_MATRIX_SYMMETRIC;
    CHECK_FAILS(sparsely_spsv(SPARSELY_TRANSPOSE, &one, &a, x, y, &error), SPARSELY_UNSUPPORTED, "");
    a.matrix_type = SPARSELY_MATRIX_TRIANGULAR, indices[1] = 4000;
    CHECK_FAILS(sparsely_spmv(SPARSELY_TRANSPOSE, &one, &a, x, &zero, y, &error),
                SPARSELY_BAD_MATRIX, "element 1 of the column array lies outside");
    CHECK_ARRAY(y, float, -99, 10, 100);
    a.trusted = 1;
    CHECK_OK(sparsely_spmv(SPARSELY_TRANSPOSE, &one, &a, x, &zero, y, &error));
}

/* Sums the two entries at (2, 1), and multiplies by the conjugate transpose. */
#define WITH_TYPES(T, VALUE, O, OFFSET, J, INDEX, FIELD, NUMBER, result)                          \
    do {                                                                                          \
        J r[2], c[2], indices[2];                                                                 \
        O offsets[3];                                                                             \
        T v[2], entries[2], x[] = {1, 10}, y[1], zero = 0, one = 1;                               \
        sparsely_coo coo = {.value_type = VALUE, .index_type = INDEX, .capacity = 2,              \
                            .row_indices = r, .col_indices = c, .values = v};                     \
        sparsely_csr a = {.value_type = VALUE, .offset_type = OFFSET, .index_type = INDEX,        \
                          .capacity = 2, .offset_capacity = 3, .offsets = offsets,                \
                          .col_indices = indices, .values = entries};                             \
        CHECK_OK(parse(BANNER "coordinate " FIELD " general\n2 1 2\n2 1 " NUMBER "\n2 1 " NUMBER, \
                       5, 0, &coo));                                                              \
        CHECK_OK(sparsely_coo_to_csr(&coo, &a, &error));                                          \
        CHECK_ARRAY(offsets, O, 0, 0, 1);                                                         \
        CHECK_OK(sparsely_spmv(SPARSELY_CONJUGATE_TRANSPOSE, &one, &a, x, &zero, y, &error));     \
        CHECK(a.nnz == 1 && y[0] == (result));                                                    \
    } while (0)

#define WITH_WIDTHS(T, VALUE, ...)                                                                \
    WITH_TYPES(T, VALUE, uint16_t, SPARSELY_INDEX_U16, uint16_t, SPARSELY_INDEX_U16, __VA_ARGS__);\
    WITH_TYPES(T, VALUE, int32_t, SPARSELY_INDEX_I32, int32_t, SPARSELY_INDEX_I32, __VA_ARGS__);  \
    WITH_TYPES(T, VALUE, int64_t, SPARSELY_INDEX_I64, int32_t, SPARSELY_INDEX_I32, __VA_ARGS__);  \
    WITH_TYPES(T, VALUE, int64_t, SPARSELY_INDEX_I64, int64_t, SPARSELY_INDEX_I64, __VA_ARGS__)

static void every_type_works(void) {
    WITH_WIDTHS(float, SPARSELY_F32, "real", "1.5", 30);
    WITH_WIDTHS(double, SPARSELY_F64, "real", "1.5", 30);
    WITH_WIDTHS(float complex, SPARSELY_C32, "complex", "1.5 2", CMPLXF(30, -40));
    WITH_WIDTHS(double complex, SPARSELY_C64, "complex", "1.5 2", CMPLX(30, -40));
}

int main(void) {
    chunks_change_nothing();
    a_full_matrix_loses_nothing();
    each_remedy_reads_its_file();
    errors_have_a_place_and_stay();
    a_bad_file_leaves_no_entries();
    a_link_carries_many_files();
    assembles_multiplies_and_solves();
    every_type_works();
    return failures != 0;
}
