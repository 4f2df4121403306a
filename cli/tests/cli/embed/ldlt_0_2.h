// Written by `sparsely embed` from plain.mtx.

#ifndef SPARSELY_EMBEDDED_TICK
#define SPARSELY_EMBEDDED_TICK

#include <stdint.h>

// The format is csr, and indices count from zero.
// Only the lower triangle is stored.
#define TICK_ROWS 3u
#define TICK_COLS 3u
#define TICK_SLOTS 5u

static const uint16_t tick_offsets[4] = {
    0, 1, 3, 5,
};

static const uint16_t tick_col_indices[5] = {
    0, 0, 1, 0, 2,
};

static const float tick_values[5] = {
    2.0f, 1.0f, 4.0f, 0.5f, -8.0f,
};

// With sparsely_core.h: static const sparsely_csr tick_csr = TICK_CSR;
#define TICK_CSR { \
    .value_type = SPARSELY_F32, .matrix_type = SPARSELY_MATRIX_HERMITIAN, \
    .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16, .trusted = 1, \
    .rows = TICK_ROWS, .cols = TICK_COLS, .nnz = TICK_SLOTS, \
    .offsets = (void *)tick_offsets, .col_indices = (void *)tick_col_indices, \
    .values = (void *)tick_values }

// The number of values in the factor.
#define TICK_FACTOR_LEN 5u

// The RAM to factor and solve: the values, the factor, a work vector and x.
#define TICK_RAM_BYTES 64u

// The same with refinement, which takes b and two work vectors.
#define TICK_REFINED_RAM_BYTES 88u

static const uint16_t tick_analysis[37] = {
    2, 1, 0, 0, 2, 4, 5, 2, 4, 0, 3, 1, 2, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 0, 0, 1, 1, 0,
    1, 2, 2, 0, 0,
};

// With sparsely_core.h: static sparsely_ldlt tick_ldlt = TICK_LDLT(storage);
// The storage takes TICK_FACTOR_LEN values.
#define TICK_LDLT(storage) { \
    .value_type = SPARSELY_F32, .index_type = SPARSELY_INDEX_U16, \
    .rows = TICK_ROWS, .nnz = TICK_SLOTS, .a_entries = 5u, .l_entries = 2u, \
    .analysis_capacity = 37u, .factor_capacity = TICK_FACTOR_LEN, \
    .analysis = (void *)tick_analysis, .factor = (storage) }

#endif

// Written by `sparsely embed` from plain.mtx.

#ifndef SPARSELY_EMBEDDED_FIXED
#define SPARSELY_EMBEDDED_FIXED

#include <stdint.h>

// The format is csr, and indices count from zero.
// Only the lower triangle is stored.
#define FIXED_ROWS 3u
#define FIXED_COLS 3u
#define FIXED_SLOTS 5u

static const uint16_t fixed_offsets[4] = {
    0, 1, 3, 5,
};

static const uint16_t fixed_col_indices[5] = {
    0, 0, 1, 0, 2,
};

static const double fixed_values[5] = {
    2.0, 1.0, 4.0, 0.5, -8.0,
};

// With sparsely_core.h: static const sparsely_csr fixed_csr = FIXED_CSR;
#define FIXED_CSR { \
    .value_type = SPARSELY_F64, .matrix_type = SPARSELY_MATRIX_HERMITIAN, \
    .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16, .trusted = 1, \
    .rows = FIXED_ROWS, .cols = FIXED_COLS, .nnz = FIXED_SLOTS, \
    .offsets = (void *)fixed_offsets, .col_indices = (void *)fixed_col_indices, \
    .values = (void *)fixed_values }

// The number of values in the factor.
#define FIXED_FACTOR_LEN 5u

// The RAM of a solve: x.
#define FIXED_RAM_BYTES 24u

// The same with refinement, which takes b and two work vectors.
#define FIXED_REFINED_RAM_BYTES 96u

static const uint16_t fixed_analysis[37] = {
    2, 1, 0, 0, 2, 4, 5, 2, 4, 0, 3, 1, 2, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 0, 0, 1, 1, 0,
    1, 2, 2, 0, 0,
};

static const double fixed_factor[5] = {
    -0.125, 0.25, 0.5614035087719298, -0.0625, 0.25,
};

// With sparsely_core.h: static const sparsely_ldlt fixed_ldlt = FIXED_LDLT;
#define FIXED_LDLT { \
    .value_type = SPARSELY_F64, .index_type = SPARSELY_INDEX_U16, \
    .rows = FIXED_ROWS, .nnz = FIXED_SLOTS, .a_entries = 5u, .l_entries = 2u, \
    .analysis_capacity = 37u, .factor_capacity = FIXED_FACTOR_LEN, \
    .analysis = (void *)fixed_analysis, .factor = (void *)fixed_factor }

#endif

// Written by `sparsely embed` from hermitian.mtx.

#ifndef SPARSELY_EMBEDDED_WAVE
#define SPARSELY_EMBEDDED_WAVE

#include <stdint.h>

// The format is csr, and indices count from zero.
// Only the lower triangle is stored.
#define WAVE_ROWS 2u
#define WAVE_COLS 2u
#define WAVE_SLOTS 3u

static const uint16_t wave_offsets[3] = {
    0, 1, 3,
};

static const uint16_t wave_col_indices[3] = {
    0, 0, 1,
};

static const float wave_values[3][2] = {
    {2.0f, 0.0f}, {0.0f, 1.0f}, {-1.0f, 0.0f},
};

// With sparsely_core.h: static const sparsely_csr wave_csr = WAVE_CSR;
#define WAVE_CSR { \
    .value_type = SPARSELY_C32, .matrix_type = SPARSELY_MATRIX_HERMITIAN, \
    .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16, .trusted = 1, \
    .rows = WAVE_ROWS, .cols = WAVE_COLS, .nnz = WAVE_SLOTS, \
    .offsets = (void *)wave_offsets, .col_indices = (void *)wave_col_indices, \
    .values = (void *)wave_values }

// The number of values in the factor.
#define WAVE_FACTOR_LEN 3u

// The RAM of a solve: x.
#define WAVE_RAM_BYTES 16u

// The same with refinement, which takes b and two work vectors.
#define WAVE_REFINED_RAM_BYTES 64u

static const uint16_t wave_analysis[24] = {
    0, 1, 0, 2, 3, 0, 0, 1, 1, 1, 2, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1,
};

static const float wave_factor[3][2] = {
    {0.5f, 0.0f}, {-0.6666667f, 0.0f}, {0.0f, 0.5f},
};

// With sparsely_core.h: static const sparsely_ldlt wave_ldlt = WAVE_LDLT;
#define WAVE_LDLT { \
    .value_type = SPARSELY_C32, .index_type = SPARSELY_INDEX_U16, \
    .rows = WAVE_ROWS, .nnz = WAVE_SLOTS, .a_entries = 3u, .l_entries = 1u, \
    .analysis_capacity = 24u, .factor_capacity = WAVE_FACTOR_LEN, \
    .analysis = (void *)wave_analysis, .factor = (void *)wave_factor }

#endif

// Written by `sparsely embed` from empty.mtx.

#ifndef SPARSELY_EMBEDDED_NOTHING
#define SPARSELY_EMBEDDED_NOTHING

#include <stdint.h>

// The format is csr, and indices count from zero.
// Only the lower triangle is stored.
#define NOTHING_ROWS 0u
#define NOTHING_COLS 0u
#define NOTHING_SLOTS 0u

static const uint16_t nothing_offsets[1] = {
    0,
};

static const uint16_t nothing_col_indices[1] = {
    0,
};

static const double nothing_values[1] = {
    0,
};

// With sparsely_core.h: static const sparsely_csr nothing_csr = NOTHING_CSR;
#define NOTHING_CSR { \
    .value_type = SPARSELY_F64, .matrix_type = SPARSELY_MATRIX_HERMITIAN, \
    .offset_type = SPARSELY_INDEX_U16, .index_type = SPARSELY_INDEX_U16, .trusted = 1, \
    .rows = NOTHING_ROWS, .cols = NOTHING_COLS, .nnz = NOTHING_SLOTS, \
    .offsets = (void *)nothing_offsets, .col_indices = (void *)nothing_col_indices, \
    .values = (void *)nothing_values }

// The number of values in the factor.
#define NOTHING_FACTOR_LEN 0u

// The RAM of a solve: x.
#define NOTHING_RAM_BYTES 0u

// The same with refinement, which takes b and two work vectors.
#define NOTHING_REFINED_RAM_BYTES 0u

static const uint16_t nothing_analysis[3] = {
    0, 0, 0,
};

static const double nothing_factor[1] = {
    0,
};

// With sparsely_core.h: static const sparsely_ldlt nothing_ldlt = NOTHING_LDLT;
#define NOTHING_LDLT { \
    .value_type = SPARSELY_F64, .index_type = SPARSELY_INDEX_U16, \
    .rows = NOTHING_ROWS, .nnz = NOTHING_SLOTS, .a_entries = 0u, .l_entries = 0u, \
    .analysis_capacity = 3u, .factor_capacity = NOTHING_FACTOR_LEN, \
    .analysis = (void *)nothing_analysis, .factor = (void *)nothing_factor }

#endif
