/* Parses a file in small chunks and multiplies, through the C library and without a libc. */

#include <sparsely_core.h>

#include "board.h"
#include "plate.h"

enum { ENTRIES = 48, CHUNK = 5 };

static uint16_t rows[ENTRIES], cols[ENTRIES], offsets[PLATE_ROWS + 1], sorted_cols[ENTRIES];
static float values[ENTRIES], sorted_values[ENTRIES];
static sparsely_parser parser;
static sparsely_error error;

static sparsely_coo coo = {
    .value_type = SPARSELY_F32,
    .index_type = SPARSELY_INDEX_U16,
    .capacity = ENTRIES,
    .row_indices = rows,
    .col_indices = cols,
    .values = values,
};

static sparsely_csr received = {
    .value_type = SPARSELY_F32,
    .offset_type = SPARSELY_INDEX_U16,
    .index_type = SPARSELY_INDEX_U16,
    .capacity = ENTRIES,
    .offset_capacity = PLATE_ROWS + 1,
    .offsets = offsets,
    .col_indices = sorted_cols,
    .values = sorted_values,
};

static const sparsely_csr in_flash = PLATE_CSR;

static sparsely_status receive(const char *text, const char *end) {
    sparsely_status status = sparsely_parser_init(&parser, SPARSELY_F32, 0, &error);
    while (!status && text < end) {
        size_t size = end - text < CHUNK ? (size_t)(end - text) : CHUNK;
        status = sparsely_parser_feed(&parser, text, size, NULL, &coo, &error);
        text += size;
    }
    if (!status) status = sparsely_parser_finish(&parser, &coo, &error);
    return status ? status : sparsely_coo_to_csr(&coo, &received, &error);
}

static sparsely_status multiply(const sparsely_csr *a) {
    const float one = 1, zero = 0;
    float x[PLATE_COLS], y[PLATE_ROWS];
    if (a->rows != PLATE_ROWS || a->cols != PLATE_COLS) return SPARSELY_BAD_MATRIX;
    for (unsigned cell = 0; cell < PLATE_COLS; cell++) x[cell] = 1 + (float)(cell % 7) / 8;
    sparsely_status status = sparsely_spmv(SPARSELY_NO_TRANSPOSE, &one, a, x, &zero, y, &error);
    if (!status) print_bytes(y, sizeof y);
    return status;
}

int main(void) {
    sparsely_status status = receive(file_start, file_end);
    if (!status) status = multiply(&received);
    if (!status) status = multiply(&in_flash);
    if (status) print(sparsely_status_string(status));
    return status;
}
