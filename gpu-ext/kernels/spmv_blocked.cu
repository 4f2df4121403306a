// A thread walks one row through the blocks of its block row.

KERNEL spmv_blocked(Blocks blocks, In<Value> a, In<Value> x, Scalar alpha, Scalar beta,
                    Out<Value> y) {
  u64 row = thread_index();
  if (row >= blocks.rows) return;
  u64 block_rows = blocks.block_rows(), inner_row = row % blocks.dim;
  Value sum = zero();
  for (u64 block = row / blocks.dim; block < blocks.block_cols.len; block += block_rows) {
    Index block_col = blocks.block_cols[block];
    if (block_col == PADDING) continue;
    for (u64 col = 0; col < blocks.width_of(block_col); col++)
      sum += a[blocks.slot(block, inner_row, col)] * x[block_col * blocks.dim + col];
  }
  blend(alpha, sum, beta, y[row]);
}
