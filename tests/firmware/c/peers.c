/* What count.rs does, with QDLDL and a plain loop.
 *
 * QDLDL gets our ordering. Its matrix and its vector are permuted outside the marks. */

#include <qdldl.h>

#include "kkt.h"
#include "whole.h"

enum { N = KKT_ROWS, L = KKT_FACTOR_LEN - KKT_ROWS };

static QDLDL_int step[N], starts[N + 1], rows[KKT_SLOTS], counts[N], tree[N], scratch[3 * N];
static QDLDL_int l_starts[N + 1], l_rows[L];
static QDLDL_bool flags[N];
static float values[KKT_SLOTS], l[L], d[N], inverse_d[N], permuted[N], x[N], y[N];

__attribute__((noipa)) void mark(void) {}

__attribute__((noipa)) void multiply(unsigned count, const uint16_t *offsets, const uint16_t *cols,
                                     const float *entries, const float *in, float *out) {
    for (unsigned row = 0; row < count; row++) {
        float sum = 0;
        for (unsigned at = offsets[row]; at < offsets[row + 1]; at++) sum += entries[at] * in[cols[at]];
        out[row] = sum;
    }
}

/* The permuted upper triangle, by columns. An analysis starts with its ordering. */
static void permute(void) {
    for (int k = 0; k < N; k++) step[kkt_analysis[k]] = k;
    for (int k = 0, end = 0; k < N; starts[++k] = end)
        for (int at = whole_offsets[kkt_analysis[k]]; at < whole_offsets[kkt_analysis[k] + 1]; at++)
            if (step[whole_col_indices[at]] <= k)
                rows[end] = step[whole_col_indices[at]], values[end++] = whole_values[at];
}

int main(void) {
    permute();
    if (QDLDL_etree(N, starts, rows, scratch, counts, tree) != L) return 1;
    for (int k = 0; k < N; k++) permuted[k] = 1;
    mark();
    QDLDL_factor(N, starts, rows, values, l_starts, l_rows, l, d, inverse_d, counts, tree, flags, scratch, y);
    QDLDL_solve(N, l_starts, l_rows, l, inverse_d, permuted);
    mark();
    for (int row = 0; row < N; row++) x[row] = permuted[step[row]];
    mark();
    multiply(N, whole_offsets, whole_col_indices, whole_values, x, y);
    mark();
    for (int row = 0; row < N; row++)
        if (!(y[row] > 0.99f && y[row] < 1.01f)) return 1;
    return 0;
}
