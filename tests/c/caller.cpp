// The headers from C++: std::complex values, and readers on several threads at once.
#include <complex>
#include <memory>
#include <sstream>
#include <thread>
#include <vector>

#include <sparsely.h>
#include <sparsely_mlir.h>

#include "check.h"

using Value = std::complex<double>;
using Reader = std::unique_ptr<sparsely_reader, decltype(&sparsely_close)>;

// Multiplies the Hermitian [scale, -i; i, 0] by ones, and then solves with its unit lower triangle.
static std::vector<Value> multiply_and_solve(int scale) {
    std::stringstream text;
    text << "%%MatrixMarket matrix coordinate complex hermitian\n2 2 2\n1 1 " << scale
         << " 0\n2 1 0 1\n";
    auto read = [](void *stream, void *buffer, size_t size) -> ptrdiff_t {
        return static_cast<std::stringstream *>(stream)->read(static_cast<char *>(buffer), size).gcount();
    };
    sparsely_reader *opened;
    if (sparsely_open_callback(read, &text, nullptr, &opened, nullptr) != SPARSELY_OK)
        return {};
    Reader reader(opened, sparsely_close);

    std::vector<int64_t> offsets(3), cols(3);
    std::vector<Value> values(3), ones(2, 1.0), product(2), solution(2);
    const Value one = 1, zero = 0;
    sparsely_csr a{};
    a.value_type = SPARSELY_C64, a.offset_type = a.index_type = SPARSELY_INDEX_I64;
    a.capacity = a.offset_capacity = 3;
    a.offsets = offsets.data(), a.col_indices = cols.data(), a.values = values.data();
    if (sparsely_read_csr(reader.get(), &a, nullptr) ||
        sparsely_spmv(SPARSELY_NO_TRANSPOSE, &one, &a, ones.data(), &zero, product.data(), nullptr))
        return {};
    a.diag_type = SPARSELY_DIAG_UNIT;
    if (sparsely_spsv(SPARSELY_NO_TRANSPOSE, &one, &a, product.data(), solution.data(), nullptr))
        return {};
    return solution;
}

int main() {
    std::vector<std::vector<Value>> results(4);
    std::vector<std::thread> threads;
    for (int scale = 0; scale < 4; scale++)
        threads.emplace_back([&results, scale] { results[scale] = multiply_and_solve(scale); });
    for (int scale = 0; scale < 4; scale++) {
        threads[scale].join();
        CHECK((results[scale] == std::vector<Value>{Value(scale, -1), Value(-1, 1 - scale)}));
    }
    CHECK(getMatrix(12345) == nullptr);
    return failures != 0;
}
