// C += alpha A B for entries grouped by row. A warp takes a run of them, for one of `width` columns.

constexpr u32 RUN = STEPS * WARP;

// Each lane's sum over itself and the lanes before it that have the same row.
DEVICE Value segmented_scan(Value sum, Index row) {
  for (u32 step = 1; step < WARP; step *= 2) {
    u32 other = (lane_index() - step) % WARP;
    Value before = shuffle(sum, other);
    if (shuffle(row, other) == row && lane_index() >= step) sum += before;
  }
  return sum;
}

// Adds the rows that end in the run to C. What is left open goes to `carries`, or if `atomic`
// straight to C as well.
KERNEL sum_runs(In<Index> rows, In<Index> cols, Values a, DenseIn b, u64 width, Scalar alpha,
                DenseOut c, Flag atomic, Out<Value> carries) {
  u64 first = warp_index() / width * RUN, col = warp_index() % width;
  if (first >= rows.len) return;
  u64 end = least(first + RUN, rows.len);
  Value carry = zero();
  for (u64 entry = first + lane_index(); entry - lane_index() < end; entry += WARP) {
    bool live = entry < end;
    Index row = live ? rows[entry] : PADDING;
    Value product = live ? a[entry] * b(cols.once(entry), col) : zero();
    Value sum = segmented_scan(lane_index() == 0 ? carry + product : product, row);
    bool closes = live && (entry + 1 == rows.len || rows[entry + 1] != row);
    if (atomic && (closes || entry + 1 == end)) add_atomically(c(row, col), alpha.times(sum));
    if (!atomic && closes) c(row, col) += alpha.times(sum);
    carry = shuffle(closes ? zero() : sum, WARP - 1);
  }
  if (!atomic && lane_index() == 0) carries[warp_index()] = carry;
}

// The row that goes on from `run` into the next run, if there is one.
DEVICE Index open_row(In<Index> rows, u64 run) {
  u64 next = (run + 1) * RUN;
  return next < rows.len && rows[next - 1] == rows[next] ? rows[next] : PADDING;
}

// The second pass: the warp of the first run that leaves a row open adds all that row's carries.
KERNEL join_runs(In<Index> rows, In<Value> carries, u64 width, Scalar alpha, DenseOut c) {
  u64 first = warp_index() / width, col = warp_index() % width;
  Index row = open_row(rows, first);
  if (row == PADDING || (first > 0 && open_row(rows, first - 1) == row)) return;
  Value sum = zero();
  bool same = true;
  for (u64 run = first + lane_index(); any_lane(same); run += WARP) {
    same = open_row(rows, run) == row;
    if (same) sum += carries[run * width + col];
  }
  sum = group_sum(sum, WARP);
  if (lane_index() == 0) c(row, col) += alpha.times(sum);
}
