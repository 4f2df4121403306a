// The tiles of CSR-Adaptive against at most 32 columns, so that A is read once for them all.

// For B in column order: the tile stays in registers, and is multiplied with column after column.
KERNEL spmm_by_columns(Tiling tiling, Values a, DenseIn b, u64 width, Scalar alpha, Scalar beta,
                       DenseOut c, Out<Value> partials) {
  __shared__ Products shared;
  __shared__ u16 bounds[MOST_ROWS + 1];
  if (block_index() >= tiling.count()) return;
  const Tile tile(tiling, block_index());
  const Items items(tiling, tile, a, bounds);

  for (u64 col = 0; col < width; col++) {
    Value products[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) products[i] = tile.has(i) ? b(items.cols[i], col) : zero();
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) products[i] = items.values[i] * products[i];

    if (tile.rows == 0) {
      Value sum = sum_piece(tile, products);
      u64 part = tile.first_row * WARPS + threadIdx.x / WARP;
      if (lane_index() == 0) partials[part * width + col] = sum;
      continue;
    }
    __syncthreads();
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) shared[Tile::place(i)] = products[i];
    __syncthreads();
    sum_rows(tile, bounds, shared,
             [&](u32 row, Value sum) { blend(alpha, sum, beta, c(tile.first_row + row, col)); });
  }
}

// For B in row order: the tile is staged, and neighbouring lanes take neighbouring columns.
KERNEL spmm_by_rows(Tiling tiling, Values a, DenseIn b, u64 width, Scalar alpha, Scalar beta,
                    DenseOut c, Out<Value> partials) {
  __shared__ Value values[TILE];
  __shared__ Index cols[TILE];
  __shared__ u16 bounds[MOST_ROWS + 1];
  if (block_index() >= tiling.count()) return;
  const Tile tile(tiling, block_index());
  const Items items(tiling, tile, a, bounds);
#pragma unroll
  for (u32 i = 0; i < ITEMS; i++)
    values[Tile::place(i)] = items.values[i], cols[Tile::place(i)] = items.cols[i];
  __syncthreads();

  u32 group = 1;
  while (group < width) group *= 2;
  u32 col = threadIdx.x % group, first = threadIdx.x / group, groups = THREADS / group;
  auto sum_over = [&](u32 from, u32 to, u32 step) {
    Value sum = zero();
    if (col >= width) return sum;
#pragma unroll 4
    for (u32 place = from; place < to; place += step) sum += values[place] * b(cols[place], col);
    return sum;
  };
  if (tile.rows == 0) {
    Value sum = sum_over(first, tile.entries, groups);
    for (u32 step = WARP / 2; step >= group; step /= 2) sum += shuffle(sum, lane_index() ^ step);
    u64 part = tile.first_row * WARPS + threadIdx.x / WARP;
    if (lane_index() < width) partials[part * width + col] = sum;
  }
  for (u32 row = first; row < tile.rows && col < width; row += groups)
    blend(alpha, sum_over(bounds[row], bounds[row + 1], 1), beta, c(tile.first_row + row, col));
}
