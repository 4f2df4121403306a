// A block of threads owns a patch of C within one block row, and stages patches of A and B.

constexpr u32 PATCH_ROWS = THREADS / BLOCK_COLUMNS;

KERNEL spmm_blocked(Blocks blocks, In<Value> a, DenseIn b, u64 width, Scalar alpha, Scalar beta,
                    DenseOut c) {
  __shared__ Value staged_a[PATCH_ROWS][BLOCK_COLUMNS], staged_b[BLOCK_COLUMNS][BLOCK_COLUMNS];
  u64 across = (width + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS;
  u64 down = (least(blocks.dim, blocks.rows) + PATCH_ROWS - 1) / PATCH_ROWS;
  u64 block_rows = blocks.block_rows(), block_row = block_index() / across / down;
  if (block_row >= block_rows) return;
  u32 i = threadIdx.x / BLOCK_COLUMNS, j = threadIdx.x % BLOCK_COLUMNS;
  u64 inner_row = block_index() / across % down * PATCH_ROWS + i;
  u64 row = block_row * blocks.dim + inner_row, col = block_index() % across * BLOCK_COLUMNS + j;
  bool has_row = inner_row < blocks.dim && row < blocks.rows, has_col = col < width;

  Value sum = zero();
  for (u64 block = block_row; block < blocks.block_cols.len; block += block_rows) {
    Index block_col = blocks.block_cols[block];
    if (block_col == PADDING) continue;
    for (u64 first = 0; first < blocks.width_of(block_col); first += BLOCK_COLUMNS) {
      u32 depth = least<u64>(BLOCK_COLUMNS, blocks.width_of(block_col) - first);
      if (has_row && j < depth) staged_a[i][j] = a[blocks.slot(block, inner_row, first + j)];
      for (u32 k = i; has_col && k < depth; k += PATCH_ROWS)
        staged_b[k][j] = b(block_col * blocks.dim + first + k, col);
      __syncthreads();
      for (u32 k = 0; has_row && has_col && k < depth; k++) sum += staged_a[i][k] * staged_b[k][j];
      __syncthreads();
    }
  }
  if (has_row && has_col) blend(alpha, sum, beta, c(row, col));
}
