/* Validates a CSR matrix and multiplies. */

#include <sparsely_core.h>

static const uint16_t offsets[] = {0, 1}, cols[] = {0};
static const float one = 1;
static const sparsely_csr a = {
    .value_type = SPARSELY_F32,
    .offset_type = SPARSELY_INDEX_U16,
    .index_type = SPARSELY_INDEX_U16,
    .rows = 1,
    .cols = 1,
    .nnz = 1,
    .offsets = (void *)offsets,
    .col_indices = (void *)cols,
    .values = (void *)&one,
};

int main(void) {
    float y = 0;
    return sparsely_spmv(SPARSELY_NO_TRANSPOSE, &one, &a, &one, &one, &y, NULL);
}
