// rocSPARSE's CSR stream: the same group of 2^group_bits lanes strides through every row.

KERNEL spmv_stream(In<Offset> offsets, In<Index> cols, Values a, u64 group_bits, In<Value> x,
                   Scalar alpha, Scalar beta, Out<Value> y) {
  u32 group = 1 << group_bits, member = threadIdx.x % group;
  u64 row = thread_index() >> group_bits;
  bool live = row < offsets.len - 1;
  u64 from = live ? offsets[row] : 0, to = live ? offsets[row + 1] : 0;
  Value sum = zero();
  for (u64 entry = from + member; entry < to; entry += group) sum += a[entry] * x[cols[entry]];
  sum = group_sum(sum, group);
  if (live && member == 0) blend(alpha, sum, beta, y[row]);
}
