/* The C snippets of the manual, unchanged, each in a function. */

#include <sparsely.h>
#include <sparsely_core.h>
#include "plate.h"

void consume(const sparsely_coo *coo);

void load(void) {
    sparsely_error error;
    sparsely_coo a = {.value_type = SPARSELY_F64, .index_type = SPARSELY_INDEX_I32};
    sparsely_status status = sparsely_load_coo("a.mtx.gz", NULL, &a, NULL, &error);
}

void stream(void) {
    int32_t rows[1024], cols[1024];
    double values[1024];
    sparsely_coo coo = {.value_type = SPARSELY_F64, .index_type = SPARSELY_INDEX_I32, .capacity = 1024,
                        .row_indices = rows, .col_indices = cols, .values = values};
    sparsely_reader *reader;
    sparsely_error error;

    sparsely_status status = sparsely_open("a.mtx.gz", NULL, &reader, &error);
    if (status == SPARSELY_OK) {
        do {
            coo.nnz = 0;
            status = sparsely_read_coo(reader, &coo, &error);
            consume(&coo);
        } while (status == SPARSELY_CAPACITY);
    }
    sparsely_close(reader);
    if (status != SPARSELY_OK) {
        char message[256];
        sparsely_error_message(&error, message, sizeof message); /* 4:5: `x` is not a number */
    }
}

void in_flash(float one, float zero, const float *x, float *y) {
    static const sparsely_csr plate = PLATE_CSR;
    sparsely_spmv(SPARSELY_NO_TRANSPOSE, &one, &plate, x, &zero, y, NULL);
}
