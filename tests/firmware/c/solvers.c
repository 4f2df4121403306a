/* The two programs of the Rust crate `solvers`, through the C library and without a libc. */

#include <sparsely_core.h>

#include "board.h"
#include "fixed.h"
#include "kkt.h"

enum { MOST_ROWS = 16, MOST_ENTRIES = 64, CHUNK = 5 };

static float b[KKT_ROWS], x[KKT_ROWS], work[2 * KKT_ROWS];
static sparsely_iteration iteration = {.rtol = 1e-5, .work = work, .work_length = 2 * KKT_ROWS};

static void report(const char *name, size_t count) {
    print(name), print(": "), print_bytes(x, count * sizeof *x);
}

static sparsely_status tick(const char *name, float weight) {
    static float values[KKT_SLOTS], factor[KKT_FACTOR_LEN];
    static sparsely_ldlt ldlt = KKT_LDLT(factor);
    for (unsigned at = 0; at < KKT_SLOTS; at++) values[at] = kkt_values[at];
    /* The diagonal ends each row of the lower triangle, and the costs are its positive part. */
    for (unsigned row = 0; row < KKT_ROWS; row++)
        if (values[kkt_offsets[row + 1] - 1] > 0) values[kkt_offsets[row + 1] - 1] *= weight;
    sparsely_status status = sparsely_ldlt_factor(&ldlt, values, NULL, work, KKT_ROWS, NULL);
    if (!status) status = sparsely_ldlt_refine(&ldlt, values, b, x, &iteration, NULL);
    report(name, KKT_ROWS);
    return status;
}

static sparsely_status from_flash(void) {
    static const sparsely_ldlt ldlt = FIXED_LDLT;
    for (unsigned row = 0; row < KKT_ROWS; row++) x[row] = b[row];
    sparsely_status status = sparsely_ldlt_solve(&ldlt, x, NULL);
    report("from flash", KKT_ROWS);
    return status;
}

static sparsely_status heat(const sparsely_coo *coo) {
    static uint16_t offsets[MOST_ROWS + 1], cols[MOST_ENTRIES];
    static float values[MOST_ENTRIES], inverse[MOST_ROWS];
    static sparsely_preconditioner jacobi;
    static sparsely_csr a = {.value_type = SPARSELY_F32, .offset_type = SPARSELY_INDEX_U16,
                             .index_type = SPARSELY_INDEX_U16, .capacity = MOST_ENTRIES,
                             .offset_capacity = MOST_ROWS + 1, .offsets = offsets,
                             .col_indices = cols, .values = values};
    for (unsigned row = 0; row < MOST_ROWS; row++) x[row] = 0;
    sparsely_status status = sparsely_coo_to_csr(coo, &a, NULL);
    if (!status) status = sparsely_jacobi(&a, 0, inverse, MOST_ROWS, &jacobi, NULL);
    if (!status) status = sparsely_cg(&a, &jacobi, b, x, &iteration, NULL);
    report("temperatures", a.rows);
    return status;
}

static sparsely_parser parser;

/* Takes bytes as they arrive, and solves with each file that they complete. */
static sparsely_status serve(const char *text, const char *end) {
    static uint16_t rows[MOST_ENTRIES], cols[MOST_ENTRIES];
    static float values[MOST_ENTRIES];
    static sparsely_coo coo = {.value_type = SPARSELY_F32, .index_type = SPARSELY_INDEX_U16,
                               .capacity = MOST_ENTRIES, .row_indices = rows, .col_indices = cols,
                               .values = values};
    for (size_t used; text < end; text += used) {
        size_t size = end - text < CHUNK ? (size_t)(end - text) : CHUNK;
        sparsely_status status = sparsely_parser_receive(&parser, text, size, &used, &coo, NULL);
        if (status == SPARSELY_OK) status = heat(&coo);
        if (status == SPARSELY_BAD_FILE) report("refused", 0);
        else if (status != SPARSELY_OK && status != SPARSELY_NEED_MORE) return status;
    }
    return SPARSELY_OK;
}

int main(void) {
    for (unsigned row = 0; row < KKT_ROWS; row++) b[row] = 1 + (float)(row % 7) / 8;
    return tick("tick 1", 1) || tick("tick 2", 1.5f) || tick("tick 3", 2) || from_flash() ||
           sparsely_parser_init(&parser, SPARSELY_F32, 0, NULL) || serve(file_start, file_start + 500) ||
           serve(file_start, file_end) || serve(file_start, file_end);
}
