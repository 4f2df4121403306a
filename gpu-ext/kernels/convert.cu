// Between sparse and dense matrices.

// Writes sorted entries into a cleared matrix. The first of several at one position sums them.
KERNEL scatter(In<Index> rows, In<Index> cols, Values a, DenseOut c) {
  u64 entry = thread_index();
  if (entry >= rows.len) return;
  Index row = rows[entry], col = cols[entry];
  auto is_here = [&](u64 other) { return other < rows.len && rows[other] == row && cols[other] == col; };
  if (is_here(entry - 1)) return;
  Value sum = a[entry];
  while (is_here(++entry)) sum += a[entry];
  c(row, col) = sum;
}

// A warp takes a row. It counts the elements that are not zero into `offsets`, or if `fill` writes
// them from the offset that it finds there.
KERNEL compress(DenseIn a, u64 width, Flag fill, Out<u64> offsets, Out<Index> cols,
                Out<Value> values) {
  u64 row = warp_index();
  if (row >= offsets.len) return;
  u64 next = fill ? offsets[row] : 0;
  for (u64 col = lane_index(); col - lane_index() < width; col += WARP) {
    Value value = col < width ? a(row, col) : zero();
    bool kept = !(value == zero());
    u64 votes = votes_of(kept), slot = next + rank_among(votes);
    if (fill && kept) cols[slot] = col, values[slot] = value;
    next += __popcll(votes);
  }
  if (!fill && lane_index() == 0) offsets[row] = next;
}
