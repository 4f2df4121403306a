// CSR-Adaptive: a block streams a tile's products into shared memory, and then sums its rows.

KERNEL spmv_adaptive(Tiling tiling, Values a, In<Value> x, Scalar alpha, Scalar beta, Out<Value> y,
                     Out<Value> partials) {
  __shared__ Products shared;
  __shared__ u16 bounds[MOST_ROWS + 1];
  if (block_index() >= tiling.count()) return;
  const Tile tile(tiling, block_index());
  const Items items(tiling, tile, a, bounds);

  Value products[ITEMS];
#pragma unroll
  for (u32 i = 0; i < ITEMS; i++) products[i] = tile.has(i) ? x[items.cols[i]] : zero();
#pragma unroll
  for (u32 i = 0; i < ITEMS; i++) products[i] = items.values[i] * products[i];

  if (tile.rows == 0) {
    Value sum = sum_piece(tile, products);
    if (lane_index() == 0) partials[tile.first_row * WARPS + threadIdx.x / WARP] = sum;
    return;
  }
#pragma unroll
  for (u32 i = 0; i < ITEMS; i++) shared[Tile::place(i)] = products[i];
  __syncthreads();
  sum_rows(tile, bounds, shared,
           [&](u32 row, Value sum) { blend(alpha, sum, beta, y[tile.first_row + row]); });
}
