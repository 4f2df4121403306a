/* sparsely.h. It runs in an empty folder, whose parent holds a German locale. */
#define _POSIX_C_SOURCE 200809L
#include <locale.h>
#include <sanitizer/lsan_interface.h>
#include <stdlib.h>

#include <sparsely.h>

#include "check.h"

#define BANNER "%%MatrixMarket matrix "

/* [2 0 1.5; 0 4 0; 1.5 0 0], with the 4 in two parts. */
static const char SYMMETRIC[] =
    BANNER "coordinate real symmetric\n%note\n3 3 4\n3 1 1.5\n1 1 2\n2 2 1\n2 2 3\n";

static int32_t rows[8], cols[8];
static int64_t offsets[4];
static double values[12];

static sparsely_coo empty_coo(size_t capacity) {
    return (sparsely_coo){.value_type = SPARSELY_F64, .index_type = SPARSELY_INDEX_I32,
                          .capacity = capacity, .row_indices = rows, .col_indices = cols,
                          .values = values};
}

static sparsely_csr empty_csr(void) {
    return (sparsely_csr){.value_type = SPARSELY_F64, .offset_type = SPARSELY_INDEX_I64,
                          .index_type = SPARSELY_INDEX_I32, .capacity = 8, .offset_capacity = 4,
                          .offsets = offsets, .col_indices = cols, .values = values};
}

static sparsely_reader *open_text(const char *text, sparsely_read_options options) {
    sparsely_reader *reader;
    CHECK_OK(sparsely_open_buffer(text, strlen(text), &options, &reader, &error));
    return reader;
}

static sparsely_status read_text(const char *text, sparsely_read_options options, sparsely_coo coo) {
    sparsely_reader *reader = open_text(text, options);
    sparsely_status status = sparsely_read_coo(reader, &coo, &error);
    sparsely_close(reader);
    return status;
}

static const sparsely_read_options DEFAULTS;

static void reads_the_header_and_coo(void) {
    sparsely_reader *reader =
        open_text(SYMMETRIC, (sparsely_read_options){.flags = SPARSELY_READ_KEEP_COMMENTS});
    sparsely_header header;
    sparsely_coo coo = empty_coo(3);
    sparsely_csr csr = empty_csr();
    size_t size;
    CHECK_OK(sparsely_reader_header(reader, &header, &error));
    CHECK(header.symmetry == SPARSELY_SYMMETRIC && header.entries == 4 && header.capacity == 8);
    CHECK_FAILS(sparsely_read_coo(reader, &coo, &error), SPARSELY_CAPACITY, "`capacity`");
    CHECK_FAILS(sparsely_read_csr(reader, &csr, &error), SPARSELY_INVALID_ARGUMENT, "the reader");
    coo.capacity = 5;
    CHECK_OK(sparsely_read_coo(reader, &coo, &error));
    CHECK(coo.rows == 3 && coo.cols == 3 && coo.nnz == 5);
    CHECK_ARRAY(rows, int32_t, 2, 0, 0, 1, 1);
    CHECK_ARRAY(cols, int32_t, 0, 2, 0, 1, 1);
    CHECK_ARRAY(values, double, 1.5, 1.5, 2, 1, 3);
    CHECK(strcmp(sparsely_reader_comments(reader, &size), "note\n") == 0 && size == 5);
    sparsely_close(reader);
    sparsely_close(NULL);
}

static void reads_csr_and_dense(void) {
    sparsely_reader *reader = open_text(SYMMETRIC, DEFAULTS);
    sparsely_csr csr = empty_csr();
    csr.base = 1, csr.capacity = 0, csr.offset_capacity = 3;
    CHECK_FAILS(sparsely_read_csr(reader, &csr, &error), SPARSELY_CAPACITY, "`offset_capacity`");
    csr.offset_capacity = error.needed;
    CHECK_FAILS(sparsely_read_csr(reader, &csr, &error), SPARSELY_CAPACITY, "`capacity`");
    csr.capacity = error.needed;
    CHECK_OK(sparsely_read_csr(reader, &csr, &error));
    CHECK(csr.capacity == 4 && csr.nnz == 4);
    CHECK_ARRAY(offsets, int64_t, 1, 3, 4, 5);
    CHECK_ARRAY(cols, int32_t, 1, 3, 2, 1);
    CHECK_ARRAY(values, double, 2, 1.5, 4, 1.5);
    CHECK_FAILS(sparsely_read_csr(reader, &csr, &error), SPARSELY_INVALID_ARGUMENT, "the reader");
    sparsely_close(reader);

    reader = open_text(BANNER "array real general\n2 3\n1\n2\n-0\n4\n5\n6\n", DEFAULTS);
    sparsely_dense dense = {.value_type = SPARSELY_F64, .order = SPARSELY_ROW_MAJOR, .leading = 2,
                            .capacity = 6, .values = values};
    CHECK_FAILS(sparsely_read_dense(reader, &dense, &error), SPARSELY_BAD_MATRIX, "the leading");
    dense.leading = 4, values[3] = 99;
    CHECK_FAILS(sparsely_read_dense(reader, &dense, &error), SPARSELY_CAPACITY, "");
    dense.capacity = error.needed;
    CHECK_OK(sparsely_read_dense(reader, &dense, &error));
    CHECK(dense.rows == 2 && dense.cols == 3 && dense.capacity == 7);
    CHECK_ARRAY(values, double, 1, -0.0, 5, 99, 2, 4, 6);
    sparsely_close(reader);
}

static void count_warning(void *count, const char *message) {
    *(int *)count += strncmp(message, "1:47: the words after", 21) == 0;
}

static void options_mean_something(void) {
    sparsely_coo coo = empty_coo(8), integers = coo;
    int warnings = 0;
    CHECK_OK(read_text(SYMMETRIC, (sparsely_read_options){.flags = SPARSELY_READ_STORED_ONLY}, coo));
    CHECK_ARRAY(values, double, 1.5, 2, 1, 3);
    CHECK_FAILS(
        read_text(SYMMETRIC, (sparsely_read_options){.flags = SPARSELY_READ_NO_DUPLICATES}, coo),
        SPARSELY_BAD_MATRIX, "position (2, 2) is stored twice");
    CHECK_OK(read_text("2 2 1\n0 1 7 8\n",
                       (sparsely_read_options){
                           .flags = SPARSELY_READ_ZERO_BASED | SPARSELY_READ_IGNORE_EXTRA_COLUMNS,
                           .banner = "matrix coordinate real general"},
                       coo));
    CHECK(rows[0] == 0 && cols[0] == 1 && values[0] == 7);
    CHECK_OK(read_text(BANNER "coordinate real general more\n1 1 0\n",
                       (sparsely_read_options){.warn = count_warning, .context = &warnings}, coo));
    CHECK(warnings == 1);

    int64_t exact[8];
    integers.value_type = SPARSELY_INT64, integers.values = exact;
    CHECK_OK(read_text(BANNER "coordinate integer general\n1 1 1\n1 1 9007199254740993\n", DEFAULTS,
                       integers));
    CHECK(exact[0] == 9007199254740993);
    CHECK_FAILS(read_text(SYMMETRIC, DEFAULTS, integers), SPARSELY_BAD_FILE, "4:5: `1.5` is not an");

    sparsely_reader *reader = open_text(SYMMETRIC, (sparsely_read_options){.max_memory = 8});
    sparsely_csr csr = empty_csr();
    CHECK_FAILS(sparsely_read_csr(reader, &csr, &error), SPARSELY_OUT_OF_MEMORY, "");
    sparsely_close(reader);
    CHECK_FAILS(sparsely_open("a", &(sparsely_read_options){.reserved = {1}}, &reader, &error),
                SPARSELY_INVALID_ARGUMENT, "the reserved words");
}

static ptrdiff_t give_a_byte(void *rest, void *buffer, size_t size) {
    const char **text = rest;
    if (**text == '!')
        return -1;
    if (**text == '?')
        return (ptrdiff_t)size + 1;
    if (**text == 0)
        return 0;
    *(char *)buffer = *(*text)++;
    return 1;
}

static sparsely_status read_by_callback(const char *text) {
    sparsely_reader *reader;
    sparsely_coo coo = empty_coo(8);
    sparsely_status status = sparsely_open_callback(give_a_byte, &text, NULL, &reader, &error);
    status = status != SPARSELY_OK ? status : sparsely_read_coo(reader, &coo, &error);
    sparsely_close(reader);
    return status;
}

static void faults_are_reported(void) {
    sparsely_reader *reader = open_text(BANNER "coordinate real general\n2 2 2\n1 1 5\n0 1 6\n", DEFAULTS);
    sparsely_coo coo = empty_coo(8);
    for (int call = 0; call < 2; call++) {
        CHECK_FAILS(sparsely_read_coo(reader, &coo, &error), SPARSELY_BAD_FILE, "4:1: index 0");
        CHECK(error.line == 4 && error.column == 1 && error.remedy == SPARSELY_READ_ZERO_BASED);
        CHECK(coo.nnz == 1 && values[0] == 5);
    }
    sparsely_close(reader);
    CHECK_FAILS(sparsely_open("missing.mtx", NULL, &reader, &error), SPARSELY_IO, "");
    CHECK(reader == NULL && error.line == 0);
    CHECK_FAILS(sparsely_open(NULL, NULL, &reader, &error), SPARSELY_INVALID_ARGUMENT, "the path");
    CHECK_FAILS(sparsely_open_buffer(NULL, 0, NULL, &reader, &error), SPARSELY_BAD_FILE, "1:1: no banner");
    CHECK_FAILS(sparsely_read_coo(NULL, &coo, &error), SPARSELY_INVALID_ARGUMENT, "");
    CHECK_FAILS(read_text(BANNER "coordinate real general\n3000000000 1 0\n", DEFAULTS, coo),
                SPARSELY_OVERFLOW, "");
    CHECK_FAILS(read_text(BANNER "coordinate complex general\n1 1 0\n", DEFAULTS, coo),
                SPARSELY_BAD_FILE, "1:1: a complex file cannot be read as f64");

    CHECK_OK(read_by_callback(SYMMETRIC));
    CHECK_ARRAY(values, double, 1.5, 1.5, 2, 1, 3);
    CHECK_FAILS(read_by_callback(BANNER "coordinate real general\n2 2 1\n!"), SPARSELY_IO, "");
    CHECK_FAILS(read_by_callback("?"), SPARSELY_IO, "the read callback failed");
}

static char written[256];

static int32_t append(void *fails, const void *data, size_t size) {
    strncat(written, data, size);
    return fails != NULL;
}

#define CHECK_WRITES(call, text)                                                                  \
    do {                                                                                          \
        written[0] = 0;                                                                           \
        CHECK_OK(call);                                                                           \
        CHECK(strcmp(written, BANNER text) == 0);                                                 \
    } while (0)

static void writes_each_format(void) {
    sparsely_write_options options = {.write = append};
    sparsely_csr csr = {.value_type = SPARSELY_F32, .offset_type = SPARSELY_INDEX_U16,
                        .index_type = SPARSELY_INDEX_U16, .rows = 2, .cols = 3, .nnz = 2,
                        .offsets = (uint16_t[]){0, 1, 2}, .col_indices = (uint16_t[]){2, 0},
                        .values = (float[]){0.1f, 2.5}};
    CHECK_WRITES(sparsely_write_csr(NULL, &csr, &options, &error),
                 "coordinate real general\n2 3 2\n1 3 0.1\n2 1 2.5\n");
    sparsely_dense dense = {.value_type = SPARSELY_INT64, .order = SPARSELY_ROW_MAJOR, .rows = 2,
                            .cols = 2, .leading = 3, .values = (int64_t[]){1, 2, 99, 3, 4}};
    CHECK_WRITES(sparsely_write_dense(NULL, &dense, &options, &error),
                 "array integer general\n2 2\n1\n3\n2\n4\n");
    sparsely_coo coo = empty_coo(0);
    coo.base = 1, coo.rows = coo.cols = 2, coo.nnz = 1, rows[0] = 2, cols[0] = 1, values[0] = 1;
    options.field = SPARSELY_PATTERN, options.symmetry = SPARSELY_SYMMETRIC, options.comments = "hi";
    CHECK_WRITES(sparsely_write_coo(NULL, &coo, &options, &error),
                 "coordinate pattern symmetric\n%hi\n2 2 1\n2 1\n");

    CHECK_FAILS(sparsely_write_dense(NULL, &dense, &options, &error), SPARSELY_BAD_MATRIX, "");
    CHECK_FAILS(sparsely_write_coo("a", &coo, &options, &error), SPARSELY_INVALID_ARGUMENT, "");
    CHECK_FAILS(sparsely_write_coo("no/folder", &coo, NULL, &error), SPARSELY_IO, "");
    options.context = &options;
    CHECK_FAILS(sparsely_write_coo(NULL, &coo, &options, &error), SPARSELY_IO, "the write callback");
    rows[0] = -1;
    CHECK_FAILS(sparsely_write_coo("a", &coo, NULL, &error), SPARSELY_BAD_MATRIX, "element 0 of the row");

    const char *paths[] = {"a.mtx", "a.mtx.gz", "a.tns", "a.csr", "a.bin", "not \xFF UTF-8"};
    csr.values = (float[]){0.5, 2.5};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        sparsely_reader *reader;
        coo = empty_coo(2);
        CHECK_OK(sparsely_write_csr(paths[i], &csr, NULL, &error));
        CHECK_OK(sparsely_open(paths[i], NULL, &reader, &error));
        CHECK_OK(sparsely_read_coo(reader, &coo, &error));
        CHECK(coo.rows == 2 && coo.cols == 3 && coo.nnz == 2 && cols[0] == 2 && values[1] == 2.5);
        sparsely_close(reader);
    }
}

/* Long enough for many batches, on several threads. */
static void streams_through_small_arrays(void) {
    enum { N = 100000 };
    FILE *file = fopen("long.mtx", "w");
    fprintf(file, "%scoordinate real general\n%d 7 %d\n", BANNER, N, N);
    for (int i = 0; i < N; i++)
        fprintf(file, "%d %d %d.5\n", i + 1, i % 7 + 1, i);
    fclose(file);

    sparsely_reader *reader;
    sparsely_status status;
    sparsely_coo coo = empty_coo(7);
    int seen = 0;
    CHECK_OK(sparsely_open("long.mtx", &(sparsely_read_options){.threads = 3}, &reader, &error));
    do {
        coo.nnz = 0;
        status = sparsely_read_coo(reader, &coo, &error);
        for (size_t i = 0; i < coo.nnz; i++)
            seen += rows[i] == seen && cols[i] == seen % 7 && values[i] == seen + 0.5;
    } while (status == SPARSELY_CAPACITY);
    CHECK(status == SPARSELY_OK && seen == N);
    sparsely_close(reader);
}

static void put_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void loads_into_new_arrays(void) {
    put_file("load.mtx", SYMMETRIC);
    sparsely_header header;
    sparsely_coo coo = {.value_type = SPARSELY_F32, .index_type = SPARSELY_INDEX_U16, .base = 1};
    CHECK_OK(sparsely_load_coo("load.mtx", NULL, &coo, &header, &error));
    CHECK(header.entries == 4 && coo.rows == 3 && coo.cols == 3 && coo.nnz == 5 && coo.capacity == 5);
    CHECK_ARRAY(coo.row_indices, uint16_t, 3, 1, 1, 2, 2);
    CHECK_ARRAY(coo.col_indices, uint16_t, 1, 3, 1, 2, 2);
    CHECK_ARRAY(coo.values, float, 1.5, 1.5, 2, 1, 3);
    free(coo.row_indices), free(coo.col_indices), free(coo.values);

    sparsely_csr csr = empty_csr();
    sparsely_read_options stored = {.flags = SPARSELY_READ_STORED_ONLY};
    CHECK_OK(sparsely_load_csr("load.mtx", &stored, &csr, NULL, &error));
    CHECK(csr.rows == 3 && csr.nnz == 3);
    CHECK_ARRAY(csr.offsets, int64_t, 0, 1, 2, 3);
    CHECK_ARRAY(csr.col_indices, int32_t, 0, 1, 0);
    CHECK_ARRAY(csr.values, double, 2, 4, 1.5);
    free(csr.offsets), free(csr.col_indices), free(csr.values);

    sparsely_dense dense = {.value_type = SPARSELY_F64, .leading = 4};
    CHECK_OK(sparsely_load_dense("load.mtx", &stored, &dense, NULL, &error));
    CHECK(dense.rows == 3 && dense.cols == 3 && dense.capacity == 11);
    CHECK_ARRAY(dense.values, double, 2, 0, 0, 0, 0, 4, 0, 0, 1.5, 0, 0);
    free(dense.values);
}

/* The leak checker sees that these free what they had made. */
static void a_failed_load_changes_nothing(void) {
    sparsely_coo coo = empty_coo(8);
    sparsely_csr csr = empty_csr();
    CHECK_FAILS(sparsely_load_coo("absent.mtx", NULL, &coo, NULL, &error), SPARSELY_IO, "");
    CHECK_FAILS(sparsely_load_coo(NULL, NULL, &coo, NULL, &error), SPARSELY_INVALID_ARGUMENT, "the path");
    put_file("claim.mtx", BANNER "coordinate real general\n9 9 5000000000000\n1 1 1\n");
    CHECK_FAILS(sparsely_load_coo("claim.mtx", NULL, &coo, NULL, &error), SPARSELY_BAD_FILE, "4:1: the file ends");
    put_file("wide.mtx", BANNER "coordinate real general\n1 70000 1\n1 70000 1\n");
    coo.index_type = csr.index_type = SPARSELY_INDEX_U16;
    CHECK_FAILS(sparsely_load_coo("wide.mtx", NULL, &coo, NULL, &error), SPARSELY_OVERFLOW, "");
    CHECK_FAILS(sparsely_load_csr("wide.mtx", NULL, &csr, NULL, &error), SPARSELY_OVERFLOW, "");
    CHECK(coo.values == values && coo.capacity == 8 && csr.offsets == offsets && csr.rows == 0);
}

static void reserved_words_must_be_zero(void) {
    sparsely_coo coo = empty_coo(8);
    sparsely_csr csr = empty_csr();
    sparsely_dense dense = {.value_type = SPARSELY_F64, .reserved = {1}};
    sparsely_parser parser;
    CHECK_OK(sparsely_parser_init(&parser, SPARSELY_F64, 0, &error));
#define CHECK_RESERVED(call) CHECK_FAILS(call, SPARSELY_INVALID_ARGUMENT, "the reserved")
    csr.reserved[3] = 1;
    CHECK_RESERVED(sparsely_coo_to_csr(&coo, &csr, &error));
    CHECK_RESERVED(sparsely_spmv(SPARSELY_TRANSPOSE, values, &csr, NULL, values, NULL, &error));
    CHECK_RESERVED(sparsely_spsv(SPARSELY_TRANSPOSE, values, &csr, NULL, NULL, &error));
    CHECK_RESERVED(sparsely_write_csr("out.mtx", &csr, NULL, &error));
    CHECK_RESERVED(sparsely_load_dense("load.mtx", NULL, &dense, NULL, &error));
    coo.reserved[0] = 1;
    CHECK_RESERVED(sparsely_parser_feed(&parser, "%", 1, NULL, &coo, &error));
    CHECK_RESERVED(sparsely_parser_finish(&parser, &coo, &error));
    CHECK_RESERVED(read_text(SYMMETRIC, DEFAULTS, coo));
    CHECK(sparsely_version() == SPARSELY_VERSION);
}

static void names_descriptors(void) {
    int32_t value;
    CHECK(!strcmp(sparsely_descriptor_string("rocsparse_operation", SPARSELY_TRANSPOSE), "T"));
    CHECK(!strcmp(sparsely_descriptor_string("rocsparse_spmm_alg", 6), "spmm_alg_coo_segmented_atomic"));
    CHECK(!strcmp(sparsely_descriptor_string("rocsparse_operation", 0), "invalid"));
    CHECK(!strcmp(sparsely_descriptor_string(NULL, 0), "invalid"));
    CHECK_OK(sparsely_descriptor_value("rocsparse_datatype", "f32_c", &value, &error));
    CHECK(value == SPARSELY_C32);
    CHECK_FAILS(sparsely_descriptor_value("rocsparse_datatype", "f16", &value, &error),
                SPARSELY_INVALID_ARGUMENT, "no value");
}

int main(void) {
    __lsan_disable(); /* glibc leaks its copy of LOCPATH */
    setenv("LOCPATH", "..", 1);
    CHECK(setlocale(LC_ALL, "de_DE.UTF-8") && strcmp(localeconv()->decimal_point, ",") == 0);
    __lsan_enable();
    reads_the_header_and_coo();
    reads_csr_and_dense();
    options_mean_something();
    faults_are_reported();
    writes_each_format();
    streams_through_small_arrays();
    loads_into_new_arrays();
    a_failed_load_changes_nothing();
    reserved_words_must_be_zero();
    names_descriptors();
    return failures != 0;
}
