// Element-wise work that other kernels start from.

// C = beta C, where a zero beta leaves the old values unread.
KERNEL scale(u64 rows, u64 cols, Scalar beta, DenseOut c) {
  u64 index = thread_index();
  if (index >= rows * cols) return;
  Value &element = c.nth(index, rows, cols);
  element = beta.value() == zero() ? zero() : beta.times(element);
}

// Copies values into the order of a plan's entries.
KERNEL pack(Values a, Out<Value> packed) {
  if (thread_index() < packed.len) packed[thread_index()] = a[thread_index()];
}
