/* Compiles the C sample, and checks what it holds. */

#include <assert.h>
#include <sparsely_core.h>

#include "ldlt_0_2.h"
#include "sample_0_1.h"

int main(void) {
    static const sparsely_csr a = CSR_CSR, z = COMPLEX_CSR, none = EMPTY_CSR;
    const double x[CSR_COLS] = {1, 10, 100}, expected[CSR_ROWS] = {62, 41, -799.5};
    for (unsigned row = 0; row < CSR_ROWS; row++) {
        double by_csr = 0, by_ell = 0;
        for (unsigned at = csr_offsets[row]; at < csr_offsets[row + 1]; at++)
            by_csr += csr_values[at] * x[csr_col_indices[at]];
        for (unsigned at = row; at < ELL_WIDTH * ELL_ROWS; at += ELL_ROWS)
            by_ell += ell_col_indices[at] == UINT16_MAX ? 0 : ell_values[at] * x[ell_col_indices[at]];
        assert(by_csr == expected[row] && by_ell == expected[row]);
    }
    assert(a.nnz == 7 && a.value_type == SPARSELY_F64 && a.values == csr_values && none.nnz == 0);
    assert(z.value_type == SPARSELY_C32 && complex_values[0][1] == -1e-30f);
    assert(ell_analysis[ELL_ROWS] == 7 && BELL_BLOCK_DIM == 2);
    assert(layer_values[6] == -127 && LAYER_SCALE == 8.0f / 127.0f);
    assert(odd_values[0] == -INFINITY && isnan(odd_values[1]) && signbit(odd_values[2]));
    assert(odd_values[3] > 1.0f && signed_col_indices[0] == 65536);
    assert(signed_values[0] == INT64_MIN && unsigned_values[0] == UINT64_MAX);

    static float storage[TICK_FACTOR_LEN];
    static const sparsely_ldlt tick = TICK_LDLT(storage), fixed = FIXED_LDLT, nothing = NOTHING_LDLT;
    static const sparsely_csr lower = TICK_CSR;
    assert(tick.factor == storage && tick.nnz == lower.nnz && lower.nnz == 5 && nothing.rows == 0);
    assert(lower.matrix_type == SPARSELY_MATRIX_HERMITIAN && fixed.factor == fixed_factor);
    assert(fixed.factor_capacity * sizeof(double) == sizeof fixed_factor && WAVE_RAM_BYTES == 16);
    return 0;
}
