/* Receives, assembles and multiplies. */

#include <sparsely_core.h>

enum { ENTRIES = 500, ROWS = 100 };

static const char text[] = "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2.5\n";
static uint16_t rows[ENTRIES], cols[ENTRIES], offsets[ROWS + 1], sorted_cols[ENTRIES];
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

static sparsely_csr a = {
    .value_type = SPARSELY_F32,
    .offset_type = SPARSELY_INDEX_U16,
    .index_type = SPARSELY_INDEX_U16,
    .capacity = ENTRIES,
    .offset_capacity = ROWS + 1,
    .offsets = offsets,
    .col_indices = sorted_cols,
    .values = sorted_values,
};

int main(void) {
    float one = 1, y = 0;
    return sparsely_parser_init(&parser, SPARSELY_F32, 0, &error) ||
           sparsely_parser_receive(&parser, text, sizeof text - 1, NULL, &coo, &error) ||
           sparsely_coo_to_csr(&coo, &a, &error) ||
           sparsely_spmv(SPARSELY_NO_TRANSPOSE, &one, &a, &one, &one, &y, &error);
}
