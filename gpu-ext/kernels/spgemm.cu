// C = alpha A B + beta D, with a warp for each row. The rows of B and D are sorted.

struct Rows {
  In<Offset> offsets;
  In<Index> cols;
};

// Has every lane call `visit(whether it has a column, the column)` until row `row` is used up.
template <class Visit> DEVICE void walk(const Rows &rows, u64 row, Visit visit) {
  u64 to = rows.offsets[row + 1];
  for (u64 entry = rows.offsets[row] + lane_index(); entry - lane_index() < to; entry += WARP)
    visit(entry < to, entry < to ? rows.cols[entry] : 0);
}

template <class Visit>
DEVICE void walk_result(const Rows &a, const Rows &b, const Rows &d, u64 row, Visit visit) {
  for (u64 entry = a.offsets[row]; entry < a.offsets[row + 1]; entry++) walk(b, a.cols[entry], visit);
  walk(d, row, visit);
  sync_warp();
}

// A bitonic sort whose every comparison ascends, so that it takes any length.
DEVICE void sort(Out<Index> cols, u64 first, u64 len) {
  auto exchange = [&](u64 mask) {
    for (u64 low = lane_index(); low < len; low += WARP) {
      u64 high = low ^ mask;
      if (high <= low || high >= len) continue;
      Index left = cols[first + low], right = cols[first + high];
      if (right < left) cols[first + low] = right, cols[first + high] = left;
    }
    sync_warp();
  };
  for (u64 half = 1; half < len; half *= 2) {
    exchange(2 * half - 1);
    for (u64 step = half / 2; step; step /= 2) exchange(step);
  }
}

// Counts each row's columns into `offsets`, or if `fill` writes them from the offset found there.
// Each warp has `words` of `marks`, a bit for each column, and leaves them clear.
KERNEL symbolic(Rows a, Rows b, Rows d, Out<u32> marks, u64 words, Flag fill, Out<u64> offsets,
                Out<Index> cols) {
  u64 warps = marks.len / words, own = warp_index() * words;
  if (warp_index() >= warps) return;
  for (u64 row = warp_index(); row < offsets.len; row += warps) {
    u64 first = fill ? offsets[row] : 0, len = 0;
    walk_result(a, b, d, row, [&](bool live, Index col) {
      u32 bit = 1u << col % 32;
      bool fresh = live && !(atomicOr(&marks[own + col / 32], bit) & bit);
      u64 votes = votes_of(fresh);
      if (fill && fresh) cols[first + len + rank_among(votes)] = col;
      len += __popcll(votes);
    });
    walk_result(a, b, d, row, [&](bool live, Index col) {
      if (live) atomicAnd(&marks[own + col / 32], 0u);
    });
    if (fill) sort(cols, first, len);
    if (!fill && lane_index() == 0) offsets[row] = len;
  }
}

// Adds `scale(value)` for each entry of a row to the slots `from..to` of C. The lanes have different
// columns, because the first of several entries with one column takes them all.
template <class Scale>
DEVICE void add_row(const Rows &rows, const Values &values, u64 row, Scale scale, In<Index> c_cols,
                    u64 from, u64 to, Out<Value> c) {
  u64 first = rows.offsets[row], end = rows.offsets[row + 1];
  for (u64 entry = first + lane_index(); entry < end; entry += WARP) {
    Index col = rows.cols[entry];
    if (entry > first && rows.cols[entry - 1] == col) continue;
    u64 slot = from;
    for (u64 len = to - from; len > 1; len -= len / 2)
      if (c_cols[slot + len / 2] <= col) slot += len / 2;
    for (u64 same = entry; same < end && rows.cols[same] == col; same++)
      c[slot] += scale(values[same]);
  }
  sync_warp();
}

// The rows of B are added one after another, so every sum has a fixed order.
KERNEL numeric(Rows a, In<Value> a_values, Rows b, Values b_values, Rows d, Values d_values,
               Scalar alpha, Scalar beta, In<u64> c_offsets, In<Index> c_cols, Out<Value> c) {
  u64 row = warp_index();
  if (row >= c_offsets.len - 1) return;
  u64 from = c_offsets[row], to = c_offsets[row + 1];
  for (u64 slot = from + lane_index(); slot < to; slot += WARP) c[slot] = zero();
  sync_warp();
  for (u64 entry = a.offsets[row]; entry < a.offsets[row + 1]; entry++) {
    Value factor = alpha.times(a_values[entry]);
    auto scale = [&](Value value) { return factor * value; };
    add_row(b, b_values, a.cols[entry], scale, c_cols, from, to, c);
  }
  auto scale = [&](Value value) { return beta.times(value); };
  if (!(beta.value() == zero())) add_row(d, d_values, row, scale, c_cols, from, to, c);
}
