// C += alpha A B. Each thread walks a run of entries for one column, beside those for the other
// columns, and adds atomically whenever the row changes.

KERNEL spmm_atomic(In<Index> rows, In<Index> cols, Values a, DenseIn b, u64 width, Scalar alpha,
                   DenseOut c) {
  u64 first = thread_index() / width * STEPS, col = thread_index() % width;
  u64 end = least<u64>(first + STEPS, rows.len);
  Value sum = zero();
  for (u64 entry = first; entry < end; entry++) {
    Index row = rows[entry];
    sum += a[entry] * b(cols[entry], col);
    if (entry + 1 == end || rows[entry + 1] != row) {
      add_atomically(c(row, col), alpha.times(sum));
      sum = zero();
    }
  }
}
