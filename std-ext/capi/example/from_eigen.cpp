// Hands an Eigen matrix to sparsely without a copy, and steps the heat equation with it.
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

#include <Eigen/SparseCore>
#include <sparsely.h>

namespace {

sparsely_error error;

void check(sparsely_status status) {
    if (status == SPARSELY_OK)
        return;
    char message[256];
    sparsely_error_message(&error, message, sizeof message);
    throw std::runtime_error(message);
}

// Eigen's arrays are CSC, once the matrix is compressed.
sparsely_csc view(Eigen::SparseMatrix<double> &a) {
    a.makeCompressed();
    sparsely_csc csc{};
    csc.value_type = SPARSELY_F64;
    csc.offset_type = csc.index_type = SPARSELY_INDEX_I32;
    csc.rows = a.rows(), csc.cols = a.cols(), csc.nnz = a.nonZeros();
    csc.offsets = a.outerIndexPtr(), csc.row_indices = a.innerIndexPtr(), csc.values = a.valuePtr();
    return csc;
}

sparsely_dense view(Eigen::VectorXd &x) {
    sparsely_dense dense{};
    dense.value_type = SPARSELY_F64;
    dense.rows = x.size(), dense.cols = 1, dense.values = x.data();
    return dense;
}

} // namespace

int main() {
    // The lower triangle of a rod's matrix, for an implicit time step.
    const int size = 1000;
    std::vector<Eigen::Triplet<double>> entries;
    for (int i = 0; i < size; i++) {
        entries.emplace_back(i, i, 3.0);
        if (i > 0)
            entries.emplace_back(i, i - 1, -1.0);
    }
    Eigen::SparseMatrix<double> a(size, size);
    a.setFromTriplets(entries.begin(), entries.end());

    sparsely_csc csc = view(a);
    csc.matrix_type = SPARSELY_MATRIX_SYMMETRIC;
    sparsely_matrix matrix{};
    matrix.csc = &csc;
    sparsely_solver *analysed;
    check(sparsely_solver_analyse(&matrix, nullptr, nullptr, &analysed, &error));
    std::unique_ptr<sparsely_solver, decltype(&sparsely_solver_free)> solver(analysed, sparsely_solver_free);

    Eigen::VectorXd before = Eigen::VectorXd::LinSpaced(size, 0, 100), after(size);
    const sparsely_dense b = view(before), x = view(after);
    double worst = 0;
    for (int step = 0; step < 3; step++) {
        // The view sees what Eigen writes, for as long as the pattern stays.
        a.diagonal().array() += 0.5;
        check(sparsely_solver_factor(solver.get(), &matrix, &error));
        check(sparsely_solver_solve(solver.get(), &b, &x, nullptr, &error));
        worst = std::max(worst, (a.selfadjointView<Eigen::Lower>() * after - before).norm() / before.norm());
        before = after;
    }
    std::printf("largest relative residual by Eigen: %.1e\n", worst);
    return worst <= 1e-8 ? 0 : 1;
}
