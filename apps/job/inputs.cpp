#include "job/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "cubegroup/base/error.h"

namespace cubegroup::apps {
namespace {

constexpr Extents kDefaultShape{512, 512, 128};

struct MatrixShape {
    int32_t rows;
    int32_t columns;
};

std::string ShapeText(const NpyHeader& header) {
    return fmt::format("({})", fmt::join(header.shape, ", "));
}

/// The operand's shape after any transposition; nothing if the file is raw.
std::optional<MatrixShape> OperandShape(const InputFile& file, bool transposed) {
    const std::optional<NpyHeader>& header = file.Header();
    if (!header) {
        return std::nullopt;
    }
    if (header->shape.size() != 2) {
        file.Fail(fmt::format("has the shape {}, but a matrix has 2 dimensions", ShapeText(*header)));
    }
    if (std::any_of(header->shape.begin(), header->shape.end(),
                    [](int64_t extent) { return extent < 1 || extent > INT32_MAX; })) {
        file.Fail(fmt::format("has the shape {}, but each extent must be from 1 to {}", ShapeText(*header), INT32_MAX));
    }
    return MatrixShape{static_cast<int32_t>(header->shape[transposed ? 1 : 0]),
                       static_cast<int32_t>(header->shape[transposed ? 0 : 1])};
}

bool IsFortranOrder(const std::optional<InputFile>& file) {
    return file && file->Header() && file->Header()->fortranOrder;
}

void Fill(std::byte* data, size_t count, ElementType type, bool random, uint64_t seed) {
    detail::WithElementType(type, [&]<class T>(T /*element*/) {
        auto* elements = reinterpret_cast<T*>(data);
        if (!random) {
            std::fill_n(elements, count, static_cast<T>(1));
            return;
        }
        std::mt19937_64 engine(seed);
        std::generate_n(elements, count, [&] {
            const auto signedBits = static_cast<int64_t>(engine());
            if constexpr (std::is_integral_v<T>) {
                return static_cast<T>(signedBits >> 56);
            } else {
                return static_cast<T>(static_cast<double>(signedBits) * 0x1p-63);
            }
        });
    });
}

}  // namespace

JobInputs::JobInputs(const InputOptions& options) : randomFill_(options.randomFill) {
    if (options.a.has_value() != options.b.has_value()) {
        throw UsageError(options.a ? "--a needs --b as well" : "--b needs --a as well");
    }
    if (options.a && options.b) {
        a_.emplace("--a", *options.a);
        b_.emplace("--b", *options.b);
    }
    problem_.shape = ChooseShape(options);
    const auto [m, n, k] = problem_.shape;
    problem_.input = ChooseType(options);
    if (a_ && b_) {
        a_->Expect(options.transA ? k : m, options.transA ? m : k, problem_.input);
        b_->Expect(options.transB ? n : k, options.transB ? k : n, problem_.input);
    }
    // A matrix in Fortran order is its own transpose in C order, so it needs no reordering.
    problem_.transA = options.transA != IsFortranOrder(a_);
    problem_.transB = options.transB != IsFortranOrder(b_);
    if (options.bias) {
        bias_.emplace("--bias", *options.bias);
        problem_.hasBias = true;
        CheckBias();
    }
}

ElementType JobInputs::ChooseType(const InputOptions& options) const {
    std::optional<ElementType> chosen = options.type;
    for (const std::optional<InputFile>* file : {&a_, &b_}) {
        if (!*file || !(*file)->Header()) {
            continue;
        }
        const NpyHeader& header = *(*file)->Header();
        if (header.opaque && options.type != ElementType::Bfloat16) {
            (*file)->Fail("holds two-byte elements of no stated type; if they are bfloat16, pass --dtype bf16");
        }
        if (options.type) {
            continue;
        }
        using enum ElementType;
        if (header.type != Half && header.type != Bfloat16 && header.type != Float && header.type != Int8) {
            (*file)->Fail(fmt::format(
                "holds {}, which the cube cannot multiply; pass --dtype half, bf16, float or int8 to convert it",
                header.typeName));
        }
        if (chosen && *chosen != header.type) {
            (*file)->Fail(fmt::format("holds {}, but --a holds {}; pass --dtype to convert both to one type",
                                      header.typeName, a_->Header()->typeName));
        }
        chosen = header.type;
    }
    return chosen.value_or(ElementType::Half);
}

Extents JobInputs::ChooseShape(const InputOptions& options) const {
    if (!a_ || !b_) {
        return options.shape.value_or(kDefaultShape);
    }
    const std::optional<MatrixShape> a = OperandShape(*a_, options.transA);
    const std::optional<MatrixShape> b = OperandShape(*b_, options.transB);
    if (a && b && a->columns != b->rows) {
        const char* hint = "";
        if (a->columns == b->columns) {
            hint = "; is --trans-b as it should be?";
        } else if (a->rows == b->rows) {
            hint = "; is --trans-a as it should be?";
        }
        throw UsageError(fmt::format("K does not agree: A is {} x {}, so K is {}, but B is {} x {}, so K is {}{}",
                                     a->rows, a->columns, a->columns, b->rows, b->columns, b->rows, hint));
    }
    if (!options.shape) {
        if (!a || !b) {
            (a ? b_ : a_)->Fail("has no .npy header, so it is raw and needs --shape MxNxK");
        }
        return {a->rows, b->columns, a->columns};
    }
    const auto [m, n, k] = *options.shape;
    if (a && (a->rows != m || a->columns != k)) {
        a_->Fail(fmt::format("makes A {} x {}, but --shape says M is {} and K is {}", a->rows, a->columns, m, k));
    }
    if (b && (b->rows != k || b->columns != n)) {
        b_->Fail(fmt::format("makes B {} x {}, but --shape says K is {} and N is {}", b->rows, b->columns, k, n));
    }
    return *options.shape;
}

void JobInputs::CheckBias() {
    const int64_t n = problem_.shape.n;
    if (const std::optional<NpyHeader>& header = bias_->Header()) {
        if (header->shape != std::vector{n} && header->shape != std::vector<int64_t>{1, n}) {
            bias_->Fail(
                fmt::format("has the shape {}, but the bias is one row of N = {} values", ShapeText(*header), n));
        }
        if (header->opaque && problem_.input != ElementType::Bfloat16) {
            bias_->Fail("holds two-byte elements of no stated type; save it as float32");
        }
    }
    // Scripts write the bias of a half product as float or as half, and the size tells which.
    const bool isHalf = problem_.input == ElementType::Half && bias_->DataBytes() == static_cast<uint64_t>(2 * n);
    bias_->Expect(1, n, isHalf ? ElementType::Half : SumTypeOf(problem_.input));
}

void JobInputs::Load(const Matrices& matrices) {
    if (a_ && b_) {
        a_->ReadInto(matrices.a, problem_.input);
        b_->ReadInto(matrices.b, problem_.input);
    } else {
        Fill(matrices.a, problem_.ElementsOfA(), problem_.input, randomFill_, 1);
        Fill(matrices.b, problem_.ElementsOfB(), problem_.input, randomFill_, 2);
    }
    if (bias_) {
        bias_->ReadInto(matrices.bias, SumTypeOf(problem_.input));
    }
}

}  // namespace cubegroup::apps
