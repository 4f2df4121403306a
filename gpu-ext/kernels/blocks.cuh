// Blocked-ELL: block `s` of block row `i` is number `s * block_rows + i`.

struct Blocks {
  In<Index> block_cols;
  u64 rows, cols, dim;
  // How far apart the rows and the columns of one block stand.
  u64 row_stride, col_stride;

  DEVICE u64 block_rows() const { return (rows + dim - 1) / dim; }
  DEVICE u64 slot(u64 block, u64 row, u64 col) const {
    return block * dim * dim + row * row_stride + col * col_stride;
  }
  // The last block column may reach past the matrix.
  DEVICE u64 width_of(Index block_col) const { return least(dim, cols - block_col * dim); }
};
