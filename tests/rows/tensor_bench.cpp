#include "rows/tensor_bench.h"

#include <array>
#include <cmath>
#include <cstring>

namespace cubegroup::test {
namespace {

constexpr uint32_t kBenchBytes = kBenchTensors * kBenchTensorBytes;

struct alignas(8) BodyBytes {
    std::array<std::byte, 512> bytes;
};

/// The most by which a result may differ, relative to its scale.
double ToleranceOf(ElementType type) {
    if (type == ElementType::Half) {
        return 0x1p-10;
    }
    return type == ElementType::Float ? 0x1p-18 : 0;
}

}  // namespace

TensorBench::TensorBench() : device_(MakeDevice(1, 1)), bytes_(device_.Allocate<uint8_t>(kBenchBytes)) {
    std::fill(bytes_.begin(), bytes_.end(), 0);
}

uint32_t TensorBench::Draw(uint32_t least, uint32_t most) {
    return least + static_cast<uint32_t>(engine_() % (most - least + 1));
}

Values TensorBench::Put(uint32_t number, ElementType type, const Values& values) {
    REQUIRE(values.size() * SizeOf(type) <= kBenchTensorBytes);
    detail::WithElementType(type, [&]<class T>(T /*element*/) {
        std::transform(values.begin(), values.end(),
                       reinterpret_cast<T*>(bytes_.data() + size_t{number} * kBenchTensorBytes),
                       [](double value) { return static_cast<T>(value); });
    });
    return Get(number, type, values.size());
}

Values TensorBench::PutRandom(uint32_t number, ElementType type, size_t count, double least, double most) {
    Values values(count);
    for (double& value : values) {
        value = least + (most - least) * static_cast<double>(engine_()) * 0x1p-32;
    }
    return Put(number, type, values);
}

Values TensorBench::Get(uint32_t number, ElementType type, size_t count) const {
    Values values(count);
    detail::WithElementType(type, [&]<class T>(T /*element*/) {
        const auto* elements = reinterpret_cast<const T*>(bytes_.data() + size_t{number} * kBenchTensorBytes);
        std::transform(elements, elements + count, values.begin(), [](T value) { return static_cast<double>(value); });
    });
    return values;
}

void TensorBench::Expect(uint32_t number, ElementType type, const Values& expected, double scale, size_t columns,
                         size_t pitch) const {
    REQUIRE(!expected.empty());
    const Values actual = Get(number, type, expected.size() / columns * pitch);
    const double smallest = type == ElementType::Half ? 0x1p-14 : 0x1p-126;
    for (size_t index = 0; index < expected.size(); ++index) {
        const double wanted = expected[index];
        const double got = actual[index / columns * pitch + index % columns];
        const double allowed = ToleranceOf(type) * std::max({std::abs(wanted), scale, smallest});
        const bool isClose = std::isfinite(wanted) && std::abs(got - wanted) <= allowed;
        if (!isClose && got != wanted && !(std::isnan(got) && std::isnan(wanted))) {
            FAIL("value " << index << " of tensor " << number << " is " << got << ", and should be " << wanted);
        }
    }
}

void TensorBench::Launch(uint32_t scratchBytes, Kernel kernel, const void* body, size_t bodyBytes) {
    BodyBytes copy{};
    REQUIRE(bodyBytes <= sizeof(copy));
    std::memcpy(&copy, body, bodyBytes);
    const auto onAiv = [](GM_ADDR gm, BenchTensors tensors, Kernel call, BodyBytes captures) {
        const AscendC::LocalTensor<uint8_t> ub(AscendC::TPosition::VECCALC, 0, kBenchBytes);
        AscendC::DataCopy(ub, TensorAt<uint8_t>(gm), kBenchBytes);
        AscendC::PipeBarrier<PIPE_ALL>();
        call(tensors, &captures);
        AscendC::PipeBarrier<PIPE_ALL>();
        AscendC::DataCopy(TensorAt<uint8_t>(gm), ub, kBenchBytes);
    };
    for (const Report& warning :
         device_.Launch(+onAiv, bytes_.gm(), BenchTensors{scratchBytes}, kernel, copy).warnings) {
        FAIL_CHECK(ToString(warning));
    }
}

}  // namespace cubegroup::test
