// Runs the package's operators through RunOperator, and prints each result.
#include <cstdio>
#include <exception>

#include "cubegroup/operator/run.h"

namespace {

template <class T>
void Print(const char* type, const std::vector<cubegroup::HostTensor>& inputs,
           const cubegroup::OperatorOptions& options = {}) {
    try {
        const cubegroup::OperatorResult result = cubegroup::RunOperator(type, inputs, options);
        std::printf("key %d:", static_cast<int>(result.tilingKey));
        for (const T value : result.outputs[0].As<T>()) {
            std::printf(" %g", static_cast<double>(value));
        }
        std::puts("");
    } catch (const std::exception& error) {
        std::puts(error.what());
    }
}

}  // namespace

int main() {
    using Integers = std::vector<int32_t>;
    Print<float>("Affine", {std::vector{1.0F, 2.0F}, std::vector{0.5F}},
                 {.attributes = {{"steps", 3}, {"negates", true}}});
    Print<int32_t>("SumEach", {cubegroup::HostTensor::List({Integers{1, 2}, Integers{30}})});
    Print<int32_t>("KeepAbove", {Integers{5, 1, 7}, std::vector<int64_t>{4}}, {.outputShapes = {gert::Shape{3}}});
    Print<int16_t>("Affine", {std::vector<int16_t>{1}, std::vector<int16_t>{1}}, {.attributes = {{"steps", 1}}});
}
