// Written by `sparsely embed` from plate.mtx.
// Heat conduction in a plate of 4 x 3 cells. Entries are unsorted, and (6, 6) stands twice.

#ifndef SPARSELY_EMBEDDED_PLATE
#define SPARSELY_EMBEDDED_PLATE

#include <stdint.h>

// The format is csr, and indices count from zero.
#define PLATE_ROWS 12u
#define PLATE_COLS 12u
#define PLATE_SLOTS 46u

static const uint16_t plate_offsets[13] = {
    0, 3, 7, 11, 14, 18, 23, 28, 32, 35, 39, 43, 46,
};

static const uint16_t plate_col_indices[46] = {
    0, 1, 4, 0, 1, 2, 5, 1, 2, 3, 6, 2, 3, 7, 0, 4, 5, 8, 1, 4, 5, 6, 9, 2, 5, 6, 7, 10, 3, 6, 7,
    11, 4, 8, 9, 5, 8, 9, 10, 6, 9, 10, 11, 7, 10, 11,
};

static const float plate_values[46] = {
    4.238f, -0.8767f, -0.9135f, -0.8767f, 4.544f, -0.7914f, -0.8432f, -0.7914f, 4.604f, -0.9956f,
    -0.787f, -0.9956f, 4.066f, -0.7107f, -0.9135f, 4.837f, -0.6681f, -0.7529f, -0.8432f, -0.6681f,
    4.359f, -0.8412f, -0.7473f, -0.787f, -0.8412f, 4.836f, -0.7884f, -0.9897f, -0.7107f, -0.7884f,
    4.151f, -0.7604f, -0.7529f, 4.523f, -0.9787f, -0.7473f, -0.9787f, 4.671f, -0.8996f, -0.9897f,
    -0.8996f, 4.591f, -0.8424f, -0.7604f, -0.8424f, 4.866f,
};

// With sparsely_core.h: static const sparsely_csr plate_csr = PLATE_CSR;
#define PLATE_CSR { \
    .value_type = SPARSELY_F32, \
    .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16, .trusted = 1, \
    .rows = PLATE_ROWS, .cols = PLATE_COLS, .nnz = PLATE_SLOTS, \
    .offsets = (void *)plate_offsets, .col_indices = (void *)plate_col_indices, \
    .values = (void *)plate_values }

#endif
