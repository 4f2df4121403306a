// ELL: a thread walks the slots of its row. Neighbouring rows are neighbours in memory.

KERNEL spmv_ell(In<Index> cols, In<Value> a, In<Value> x, Scalar alpha, Scalar beta, Out<Value> y) {
  u64 row = thread_index();
  if (row >= y.len) return;
  Value sum = zero();
#pragma unroll 4
  for (u64 slot = row; slot < cols.len; slot += y.len) {
    Index col = cols.once(slot);
    if (col != PADDING) sum += a.once(slot) * x[col];
  }
  blend(alpha, sum, beta, y[row]);
}
