/* from_mmio FILE: what a program does with mmio.c, done without it. It reads the entries that a
 * file stores, doubles them, and writes the same kind of file to standard output. */
#include <stdio.h>
#include <stdlib.h>

#include <sparsely.h>

static int fail(const char *name, const sparsely_error *error) {
    char message[256];
    sparsely_error_message(error, message, sizeof message);
    fprintf(stderr, "%s:%s%s\n", name, error->line ? "" : " ", message);
    return 1;
}

static int32_t to_file(void *file, const void *data, size_t size) {
    return fwrite(data, 1, size, file) != size;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: from_mmio FILE\n", stderr);
        return 2;
    }
    sparsely_header header;
    sparsely_error error;

    /* In place of fopen, mm_read_banner, mm_read_mtx_crd_size, three mallocs and an fscanf loop. */
    sparsely_read_options as_stored = {.flags = SPARSELY_READ_STORED_ONLY};
    sparsely_coo a = {.value_type = SPARSELY_F64, .index_type = SPARSELY_INDEX_I32};
    if (sparsely_load_coo(argv[1], &as_stored, &a, &header, &error)) return fail(argv[1], &error);

    double *values = a.values;
    for (size_t k = 0; k < a.nnz; k++)
        values[k] *= 2;

    /* In place of mm_write_banner, mm_write_mtx_crd_size and an fprintf loop. */
    sparsely_write_options alike = {.symmetry = header.symmetry, .write = to_file, .context = stdout};
    sparsely_status status = sparsely_write_coo(NULL, &a, &alike, &error);

    free(a.row_indices), free(a.col_indices), free(a.values);
    return status ? fail("standard output", &error) : fflush(stdout) != 0;
}
