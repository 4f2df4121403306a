// Written by `sparsely embed` from small.mtx.
// / doc */ fn main() {} \u{5c}
// ! ?\u{3f}/
// René \u{202e} \xff \u{1b}

#ifndef SPARSELY_EMBEDDED_CSR
#define SPARSELY_EMBEDDED_CSR

#include <stdint.h>

// The format is csr, and indices count from zero.
#define CSR_ROWS 3u
#define CSR_COLS 3u
#define CSR_SLOTS 7u

static const uint16_t csr_offsets[4] = {
    0, 3, 5, 7,
};

static const uint16_t csr_col_indices[7] = {
    0, 1, 2, 0, 1, 0, 2,
};

static const double csr_values[7] = {
    2.0, 1.0, 0.5, 1.0, 4.0, 0.5, -8.0,
};

// With sparsely_core.h: static const sparsely_csr csr_csr = CSR_CSR;
#define CSR_CSR { \
    .value_type = SPARSELY_F64, \
    .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16, .trusted = 1, \
    .rows = CSR_ROWS, .cols = CSR_COLS, .nnz = CSR_SLOTS, \
    .offsets = (void *)csr_offsets, .col_indices = (void *)csr_col_indices, \
    .values = (void *)csr_values }

#endif

// Written by `sparsely embed` from plain.mtx.

#ifndef SPARSELY_EMBEDDED_CSC
#define SPARSELY_EMBEDDED_CSC

#include <stdint.h>

// The format is csc, and indices count from zero.
#define CSC_ROWS 3u
#define CSC_COLS 3u
#define CSC_SLOTS 7u

static const uint16_t csc_offsets[4] = {
    0, 3, 5, 7,
};

static const uint16_t csc_row_indices[7] = {
    0, 1, 2, 0, 1, 0, 2,
};

static const double csc_values[7] = {
    2.0, 1.0, 0.5, 1.0, 4.0, 0.5, -8.0,
};

#endif

// Written by `sparsely embed` from plain.mtx.

#ifndef SPARSELY_EMBEDDED_COO
#define SPARSELY_EMBEDDED_COO

#include <stdint.h>

// The format is coo, and indices count from zero.
#define COO_ROWS 3u
#define COO_COLS 3u
#define COO_SLOTS 7u

static const uint16_t coo_row_indices[7] = {
    0, 0, 0, 1, 1, 2, 2,
};

static const uint16_t coo_col_indices[7] = {
    0, 1, 2, 0, 1, 0, 2,
};

static const double coo_values[7] = {
    2.0, 1.0, 0.5, 1.0, 4.0, 0.5, -8.0,
};

// The entries sorted by row and column: where each row starts and the last ends, then
// the column of each entry, then its place in the values.
static const uint16_t coo_analysis[18] = {
    0, 3, 5, 7, 0, 1, 2, 0, 1, 0, 2, 0, 1, 2, 3, 4, 5, 6,
};

#endif

// Written by `sparsely embed` from plain.mtx.

#ifndef SPARSELY_EMBEDDED_AOS
#define SPARSELY_EMBEDDED_AOS

#include <stdint.h>

// The format is coo_aos, and indices count from zero.
#define AOS_ROWS 3u
#define AOS_COLS 3u
#define AOS_SLOTS 7u

static const uint16_t aos_indices[14] = {
    0, 0, 0, 1, 0, 2, 1, 0, 1, 1, 2, 0, 2, 2,
};

static const double aos_values[7] = {
    2.0, 1.0, 0.5, 1.0, 4.0, 0.5, -8.0,
};

#endif

// Written by `sparsely embed` from plain.mtx.

#ifndef SPARSELY_EMBEDDED_ELL
#define SPARSELY_EMBEDDED_ELL

#include <stdint.h>

// The format is ell, and indices count from zero.
#define ELL_ROWS 3u
#define ELL_COLS 3u
#define ELL_SLOTS 9u
#define ELL_WIDTH 3u

static const uint16_t ell_col_indices[9] = {
    0, 0, 0, 1, 1, 2, 2, 65535, 65535,
};

static const double ell_values[9] = {
    2.0, 1.0, 0.5, 1.0, 4.0, -8.0, 0.5, 0.0, 0.0,
};

// The entries sorted by row and column: where each row starts and the last ends, then
// the column of each entry, then its place in the values.
static const uint16_t ell_analysis[18] = {
    0, 3, 5, 7, 0, 1, 2, 0, 1, 0, 2, 0, 3, 6, 1, 4, 2, 5,
};

#endif

// Written by `sparsely embed` from plain.mtx.

#ifndef SPARSELY_EMBEDDED_BELL
#define SPARSELY_EMBEDDED_BELL

#include <stdint.h>

// The format is bell, and indices count from zero.
#define BELL_ROWS 3u
#define BELL_COLS 3u
#define BELL_SLOTS 16u
#define BELL_WIDTH 2u
#define BELL_BLOCK_DIM 2u

static const uint16_t bell_col_indices[4] = {
    0, 0, 1, 1,
};

static const double bell_values[16] = {
    2.0, 1.0, 1.0, 4.0, 0.5, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, -8.0, 0.0, 0.0, 0.0,
};

#endif

// Written by `sparsely embed` from plain.mtx.

#ifndef SPARSELY_EMBEDDED_HYB
#define SPARSELY_EMBEDDED_HYB

#include <stdint.h>

// The format is hyb, and indices count from zero.
#define HYB_ROWS 3u
#define HYB_COLS 3u
#define HYB_SLOTS 9u
#define HYB_WIDTH 3u

static const uint16_t hyb_ell_col_indices[9] = {
    0, 0, 0, 1, 1, 2, 2, 65535, 65535,
};

static const uint16_t hyb_coo_row_indices[1] = {
    0,
};

static const uint16_t hyb_coo_col_indices[1] = {
    0,
};

static const double hyb_values[9] = {
    2.0, 1.0, 0.5, 1.0, 4.0, -8.0, 0.5, 0.0, 0.0,
};

#endif

// Written by `sparsely embed` from plain.mtx.

#ifndef SPARSELY_EMBEDDED_LAYER
#define SPARSELY_EMBEDDED_LAYER

#include <stdint.h>

// The format is csr, and indices count from zero.
#define LAYER_ROWS 3u
#define LAYER_COLS 3u
#define LAYER_SLOTS 7u
// What a stored one is worth. The largest error is 3.149604797363281e-2.
#define LAYER_SCALE 0.062992126f

static const uint16_t layer_offsets[4] = {
    0, 3, 5, 7,
};

static const uint16_t layer_col_indices[7] = {
    0, 1, 2, 0, 1, 0, 2,
};

static const int8_t layer_values[7] = {
    32, 16, 8, 16, 64, 8, -127,
};

#endif

// Written by `sparsely embed` from odd.mtx.

#ifndef SPARSELY_EMBEDDED_ODD
#define SPARSELY_EMBEDDED_ODD

#include <math.h>
#include <stdint.h>

// The format is csr, and indices count from zero.
#define ODD_ROWS 1u
#define ODD_COLS 4u
#define ODD_SLOTS 4u

static const uint16_t odd_offsets[2] = {
    0, 4,
};

static const uint16_t odd_col_indices[4] = {
    0, 1, 2, 3,
};

static const float odd_values[4] = {
    -INFINITY, NAN, -0.0f, 1.0000001f,
};

// With sparsely_core.h: static const sparsely_csr odd_csr = ODD_CSR;
#define ODD_CSR { \
    .value_type = SPARSELY_F32, \
    .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16, .trusted = 1, \
    .rows = ODD_ROWS, .cols = ODD_COLS, .nnz = ODD_SLOTS, \
    .offsets = (void *)odd_offsets, .col_indices = (void *)odd_col_indices, \
    .values = (void *)odd_values }

#endif

// Written by `sparsely embed` from complex.mtx.

#ifndef SPARSELY_EMBEDDED_COMPLEX
#define SPARSELY_EMBEDDED_COMPLEX

#include <stdint.h>

// The format is csr, and indices count from zero.
#define COMPLEX_ROWS 2u
#define COMPLEX_COLS 2u
#define COMPLEX_SLOTS 2u

static const uint16_t complex_offsets[3] = {
    0, 1, 2,
};

static const uint16_t complex_col_indices[2] = {
    1, 0,
};

static const float complex_values[2][2] = {
    {0.1f, -1e-30f}, {0.1f, 1e-30f},
};

// With sparsely_core.h: static const sparsely_csr complex_csr = COMPLEX_CSR;
#define COMPLEX_CSR { \
    .value_type = SPARSELY_C32, \
    .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16, .trusted = 1, \
    .rows = COMPLEX_ROWS, .cols = COMPLEX_COLS, .nnz = COMPLEX_SLOTS, \
    .offsets = (void *)complex_offsets, .col_indices = (void *)complex_col_indices, \
    .values = (void *)complex_values }

#endif

// Written by `sparsely embed` from signed.mtx.

#ifndef SPARSELY_EMBEDDED_SIGNED
#define SPARSELY_EMBEDDED_SIGNED

#include <stdint.h>

// The format is csr, and indices count from zero.
#define SIGNED_ROWS 1u
#define SIGNED_COLS 65537u
#define SIGNED_SLOTS 1u

static const uint16_t signed_offsets[2] = {
    0, 1,
};

static const int32_t signed_col_indices[1] = {
    65536,
};

static const int64_t signed_values[1] = {
    INT64_MIN,
};

#endif

// Written by `sparsely embed` from unsigned.mtx.

#ifndef SPARSELY_EMBEDDED_UNSIGNED
#define SPARSELY_EMBEDDED_UNSIGNED

#include <stdint.h>

// The format is csr, and indices count from zero.
#define UNSIGNED_ROWS 1u
#define UNSIGNED_COLS 1u
#define UNSIGNED_SLOTS 1u

static const uint16_t unsigned_offsets[2] = {
    0, 1,
};

static const uint16_t unsigned_col_indices[1] = {
    0,
};

static const uint64_t unsigned_values[1] = {
    18446744073709551615u,
};

#endif

// Written by `sparsely embed` from empty.mtx.

#ifndef SPARSELY_EMBEDDED_EMPTY
#define SPARSELY_EMBEDDED_EMPTY

#include <stdint.h>

// The format is csr, and indices count from zero.
#define EMPTY_ROWS 0u
#define EMPTY_COLS 0u
#define EMPTY_SLOTS 0u

static const uint16_t empty_offsets[1] = {
    0,
};

static const uint16_t empty_col_indices[1] = {
    0,
};

static const double empty_values[1][2] = {
    {0},
};

// With sparsely_core.h: static const sparsely_csr empty_csr = EMPTY_CSR;
#define EMPTY_CSR { \
    .value_type = SPARSELY_C64, \
    .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16, .trusted = 1, \
    .rows = EMPTY_ROWS, .cols = EMPTY_COLS, .nnz = EMPTY_SLOTS, \
    .offsets = (void *)empty_offsets, .col_indices = (void *)empty_col_indices, \
    .values = (void *)empty_values }

#endif
