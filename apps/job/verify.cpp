#include "job/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

namespace cubegroup::apps {
namespace {

/// A matrix of T, which may be stored transposed.
template <class T>
struct Matrix {
    const T* data;
    size_t rows;
    size_t columns;
    bool transposed;

    T At(size_t row, size_t column) const { return data[transposed ? column * rows + row : row * columns + column]; }

    /// Calls `visit(row, column, element)` in the order of memory.
    template <class Visitor>
    void ForEach(Visitor visit) const {
        const T* element = data;
        for (size_t line = 0; line < (transposed ? columns : rows); ++line) {
            if (transposed) {
                for (size_t row = 0; row < rows; ++row) {
                    visit(row, line, *element++);
                }
            } else {
                for (size_t column = 0; column < columns; ++column) {
                    visit(line, column, *element++);
                }
            }
        }
    }
};

template <class In, class Sum>
struct Operands {
    Operands(const Problem& problem, const Matrices& matrices)
        : m(static_cast<size_t>(problem.shape.m)),
          n(static_cast<size_t>(problem.shape.n)),
          k(static_cast<size_t>(problem.shape.k)),
          a{reinterpret_cast<const In*>(matrices.a), m, k, problem.transA},
          b{reinterpret_cast<const In*>(matrices.b), k, n, problem.transB},
          c{reinterpret_cast<const Sum*>(matrices.c), m, n, false},
          bias(problem.hasBias ? reinterpret_cast<const Sum*>(matrices.bias) : nullptr) {}

    Sum Bias(size_t column) const { return bias != nullptr ? bias[column] : Sum{}; }

    /// C x - A (B x) - bias . x, in Number's arithmetic. Columns whose x is 0 are left out, even if they hold NaN.
    template <class Number>
    std::vector<Number> Residuals(const std::vector<Number>& x) const {
        const auto times = [&x](auto element, size_t column) {
            return x[column] != 0 ? static_cast<Number>(element) * x[column] : Number{};
        };
        Number biasTerm = 0;
        for (size_t column = 0; column < n; ++column) {
            biasTerm += times(Bias(column), column);
        }
        std::vector<Number> bx(k);
        b.ForEach([&](size_t row, size_t column, In element) { bx[row] += times(element, column); });
        std::vector<Number> residuals(m, Number{} - biasTerm);
        a.ForEach([&](size_t row, size_t column, In element) {
            residuals[row] -= static_cast<Number>(element) * bx[column];
        });
        c.ForEach([&](size_t row, size_t column, Sum element) { residuals[row] += times(element, column); });
        return residuals;
    }

    size_t m;
    size_t n;
    size_t k;
    Matrix<In> a;
    Matrix<In> b;
    Matrix<Sum> c;
    const Sum* bias;
};

std::mt19937 ProbeEngine() {
    return std::mt19937(0x5eed);  // NOLINT(cert-msc51-cpp): a verdict should repeat
}

/// Modulo 2^32, as the sums are. With odd weights, one wrong element always shows.
std::optional<std::string> CheckIntegers(const Operands<int8_t, int32_t>& operands) {
    std::vector<uint32_t> x(operands.n);
    std::generate(x.begin(), x.end(),
                  [engine = ProbeEngine()]() mutable { return static_cast<uint32_t>(engine()) | 1; });
    const std::vector<uint32_t> residuals = operands.Residuals(x);
    const auto wrong =
        std::find_if(residuals.begin(), residuals.end(), [](uint32_t residual) { return residual != 0; });
    if (wrong != residuals.end()) {
        return fmt::format("row {} of C is wrong", wrong - residuals.begin());
    }
    return std::nullopt;
}

bool MayOverflow(const Operands<int8_t, int32_t>& operands) {
    constexpr int64_t kLargestProduct = int64_t{128} * 128;
    int64_t largestBias = 0;
    for (size_t column = 0; column < operands.n; ++column) {
        largestBias = std::max(largestBias, std::abs(int64_t{operands.Bias(column)}));
    }
    return static_cast<int64_t>(operands.k) * kLargestProduct + largestBias > INT32_MAX;
}

std::optional<std::string> FindOverflowInRow(const Operands<int8_t, int32_t>& operands, size_t row) {
    std::vector<int64_t> sums(operands.n);
    operands.b.ForEach([&](size_t index, size_t column, int8_t element) {
        sums[column] += int64_t{operands.a.At(row, index)} * element;
    });
    for (size_t column = 0; column < operands.n; ++column) {
        if (const int64_t exact = sums[column] + operands.Bias(column); exact != operands.c.At(row, column)) {
            return fmt::format("C[{}, {}] is {}, because its sum of {} overflows int32", row, column,
                               operands.c.At(row, column), exact);
        }
    }
    return std::nullopt;
}

template <class In>
std::optional<std::string> CheckRowInFull(const Operands<In, float>& operands, size_t row, double roundingBound) {
    std::vector<double> a(operands.k);
    for (size_t index = 0; index < a.size(); ++index) {
        a[index] = operands.a.At(row, index);
    }
    std::vector<double> sums(operands.n);
    std::vector<double> magnitudes(operands.n);
    operands.b.ForEach([&](size_t index, size_t column, In element) {
        const double product = a[index] * element;
        sums[column] += product;
        magnitudes[column] += std::abs(product);
    });
    for (size_t column = 0; column < operands.n; ++column) {
        const double expected = sums[column] + operands.Bias(column);
        const double magnitude = magnitudes[column] + std::abs(operands.Bias(column));
        const double found = operands.c.At(row, column);
        const double tolerance = roundingBound * magnitude + static_cast<double>(operands.k) * FLT_TRUE_MIN;
        const bool mayNotBeFinite = !(magnitude * (1 + roundingBound) <= FLT_MAX);
        if (std::isfinite(found) ? !(std::abs(found - expected) <= tolerance && std::isfinite(expected))
                                 : !mayNotBeFinite) {
            return fmt::format("C[{}, {}] is {}, and should be {}", row, column, found, expected);
        }
    }
    return std::nullopt;
}

template <class In>
std::optional<std::string> CheckFloats(const Operands<In, float>& operands) {
    std::vector<double> rowSquares(operands.m);
    std::vector<double> columnSquares(operands.n);
    operands.a.ForEach([&](size_t row, size_t, double element) { rowSquares[row] += element * element; });
    operands.b.ForEach([&](size_t, size_t column, double element) { columnSquares[column] += element * element; });

    // An infinity or a NaN in the input spoils its whole row or column of C. Those must be spoilt, and are left out.
    std::vector<double> x(operands.n);
    double squaresOfB = 0;
    double squaresOfBias = 0;
    std::mt19937 engine = ProbeEngine();
    for (size_t column = 0; column < operands.n; ++column) {
        const double bias = operands.Bias(column);
        if (std::isfinite(columnSquares[column] + bias)) {
            x[column] = std::uniform_real_distribution(0.5, 1.0)(engine) * (engine() % 2 == 0 ? 1 : -1);
            squaresOfB += columnSquares[column];
            squaresOfBias += bias * bias;
        }
    }
    std::optional<std::string> wrong;
    operands.c.ForEach([&](size_t row, size_t column, float element) {
        if ((x[column] == 0 || !std::isfinite(rowSquares[row])) && std::isfinite(element) && !wrong) {
            wrong = fmt::format("C[{}, {}] is {}, though its inputs are not finite", row, column, element);
        }
    });

    // Each row's residual, in units of the most that rounding could give it.
    const double roundingBound = std::expm1(static_cast<double>(operands.k + 2) * 0x1p-24);
    std::vector<double> suspicion = operands.Residuals(x);
    for (size_t row = 0; row < operands.m; ++row) {
        const double scale =
            roundingBound * (std::sqrt(rowSquares[row] * squaresOfB) + std::sqrt(squaresOfBias)) + FLT_MIN;
        const double ratio = std::isnan(suspicion[row]) ? HUGE_VAL : std::abs(suspicion[row]) / scale;
        suspicion[row] = std::isfinite(rowSquares[row]) ? ratio : 0;
    }
    std::vector<size_t> rows(operands.m);
    std::iota(rows.begin(), rows.end(), 0);
    std::sort(rows.begin(), rows.end(), [&](size_t one, size_t other) { return suspicion[one] > suspicion[other]; });
    const size_t alwaysChecked = std::clamp<size_t>(operands.m / 512, 1, 4);
    for (size_t rank = 0; !wrong && rank < rows.size() && (rank < alwaysChecked || suspicion[rows[rank]] > 4); ++rank) {
        wrong = CheckRowInFull(operands, rows[rank], roundingBound);
    }
    return wrong;
}

}  // namespace

std::optional<std::string> FindWrongResult(const Problem& problem, const Matrices& matrices) {
    switch (problem.input) {
        case ElementType::Int8: return CheckIntegers({problem, matrices});
        case ElementType::Half: return CheckFloats<half>({problem, matrices});
        case ElementType::Bfloat16: return CheckFloats<bfloat16_t>({problem, matrices});
        default: return CheckFloats<float>({problem, matrices});
    }
}

// The same test modulo 2^64, in which no true sum wraps.
std::optional<std::string> FindOverflow(const Problem& problem, const Matrices& matrices) {
    const Operands<int8_t, int32_t> operands(problem, matrices);
    if (problem.input != ElementType::Int8 || !MayOverflow(operands)) {
        return std::nullopt;
    }
    std::vector<uint64_t> x(operands.n);
    std::generate(x.begin(), x.end(), [engine = ProbeEngine()]() mutable { return engine() | 1; });
    const std::vector<uint64_t> residuals = operands.Residuals(x);
    const auto wrapped =
        std::find_if(residuals.begin(), residuals.end(), [](uint64_t residual) { return residual != 0; });
    if (wrapped == residuals.end()) {
        return std::nullopt;
    }
    return FindOverflowInRow(operands, static_cast<size_t>(wrapped - residuals.begin()));
}

}  // namespace cubegroup::apps
