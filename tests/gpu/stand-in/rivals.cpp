// A stand-in for what the benchmark calls of cuSPARSE's CSR product and of cuBLAS. It is test
// equipment, and computes on the host through the stand-in driver's copies.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

extern "C" {
int cuCtxPushCurrent_v2(intptr_t);
int cuCtxPopCurrent_v2(intptr_t *);
int cuMemcpyDtoHAsync_v2(void *, const void *, size_t, void *);
int cuMemcpyHtoDAsync_v2(void *, const void *, size_t, void *);
}
#define API extern "C" __attribute__((visibility("default"))) int

namespace {

// A handle is its stream. Each call has one of these while it runs.
struct Call {
  void *stream;
  int status = 0;

  explicit Call(void **handle) : stream(*handle) { cuCtxPushCurrent_v2(1); }
  ~Call() {
    intptr_t context;
    cuCtxPopCurrent_v2(&context);
  }
  template <class T> std::vector<T> get(const T *from, size_t len) {
    std::vector<T> items(len);
    return status |= cuMemcpyDtoHAsync_v2(items.data(), from, len * sizeof(T), stream), items;
  }
  // Writes `element(i)` for each i, and gives the status of the whole call.
  int put(double *to, size_t len, auto element) {
    std::vector<double> items(len);
    for (size_t i = 0; i < len; i++) items[i] = element(i);
    return status | cuMemcpyHtoDAsync_v2(to, items.data(), len * sizeof(double), stream);
  }
};

struct Csr {
  int64_t rows, cols, entries;
  int *offsets, *indices;
  double *values;
};
struct Vector {
  int64_t len;
  double *values;
};

}  // namespace

API cusparseCreate(void ***handle) { return *handle = new void *, 0; }
API cusparseSetStream(void **handle, void *stream) { return *handle = stream, 0; }
API cusparseCreateCsr(Csr **a, int64_t rows, int64_t cols, int64_t entries, int *offsets,
                      int *indices, double *values) {
  return *a = new Csr{rows, cols, entries, offsets, indices, values}, 0;
}
API cusparseCreateDnVec(Vector **x, int64_t len, double *values) {
  return *x = new Vector{len, values}, 0;
}
API cusparseSpMV_bufferSize() { return 0; }
API cusparseSpMV(void **handle, int, const double *, Csr *a, Vector *x, const double *, Vector *y) {
  if (x->len != a->cols || y->len != a->rows) return 3;
  Call call(handle);
  auto offsets = call.get(a->offsets, a->rows + 1), indices = call.get(a->indices, a->entries);
  auto values = call.get(a->values, a->entries), from = call.get(x->values, x->len);
  return call.put(y->values, y->len, [&](size_t row) {
    double sum = 0;
    for (int at = offsets[row]; at < offsets[row + 1]; at++) sum += values[at] * from[indices[at]];
    return sum;
  });
}

API cublasCreate_v2(void ***handle) { return cusparseCreate(handle); }
API cublasSetStream_v2(void **handle, void *stream) { return cusparseSetStream(handle, stream); }
API cublasDdot_v2(void **handle, int n, const double *x, int, const double *y, int, double *sum) {
  Call call(handle);
  auto a = call.get(x, n), b = call.get(y, n);
  *sum = 0;
  for (int i = 0; i < n; i++) *sum += a[i] * b[i];
  return call.status;
}
API cublasDnrm2_v2(void **handle, int n, const double *x, int, double *norm) {
  int status = cublasDdot_v2(handle, n, x, 1, x, 1, norm);
  return *norm = std::sqrt(*norm), status;
}
API cublasDaxpy_v2(void **handle, int n, const double *alpha, const double *x, int, double *y, int) {
  Call call(handle);
  auto a = call.get(x, n), b = call.get<double>(y, n);
  return call.put(y, n, [&](size_t i) { return *alpha * a[i] + b[i]; });
}
API cublasDscal_v2(void **handle, int n, const double *alpha, double *x, int) {
  Call call(handle);
  auto a = call.get<double>(x, n);
  return call.put(x, n, [&](size_t i) { return *alpha * a[i]; });
}
API cublasDdgmm(void **handle, int, int rows, int, const double *column, int, const double *diagonal,
                int, double *product, int) {
  Call call(handle);
  auto a = call.get(column, rows), d = call.get(diagonal, rows);
  return call.put(product, rows, [&](size_t i) { return d[i] * a[i]; });
}
