#include "high_level/rows/row_maths.h"

#include <functional>

#include "vector/transcendental.h"

namespace cubegroup::detail {
namespace {

template <class Combine>
float FoldInHalves(std::span<const float> values, Combine combine) {
    static Row room;
    room.resize(std::max(room.size(), values.size()));
    const float* from = values.data();
    float* to = room.data();
    for (size_t count = values.size(); count > 1; count -= count / 2) {
        const size_t pairs = count / 2;
        const float* upper = from + (count - pairs);
        ForEachLane(pairs, [=](size_t lane) { to[lane] = combine(from[lane], upper[lane]); });
        if (count % 2 != 0) {
            to[pairs] = from[pairs];
        }
        from = to;
    }
    return from[0];
}

}  // namespace

float SumOf(std::span<const float> values) {
    return FoldInHalves(values, std::plus());
}

float MaxOf(std::span<const float> values) {
    return FoldInHalves(values, [](float one, float other) { return Larger(one, other); });
}

float MinOf(std::span<const float> values) {
    return FoldInHalves(values, [](float one, float other) { return Smaller(one, other); });
}

float ProductOf(std::span<const float> values) {
    return FoldInHalves(values, std::multiplies());
}

float SumOfProducts(std::span<const float> values, std::span<const float> others) {
    static Row products;
    products.assign(values.begin(), values.end());
    ChangeEach(products, others, std::multiplies());
    return SumOf(products);
}

void ShiftedExp(std::span<float> values, float shift) {
    ChangeEach(values, [shift](float x) { return ExpInFloat(x - shift); });
}

float ExpOf(float value) {
    return static_cast<float>(ExpInDouble(value));
}

float RoundedTo(ElementType type, float value) {
    if (type == ElementType::Half) {
        return static_cast<float>(half(value));
    }
    return type == ElementType::Bfloat16 ? static_cast<float>(bfloat16_t(value)) : value;
}

}  // namespace cubegroup::detail
