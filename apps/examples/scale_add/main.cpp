// Runs the operator project in this folder, in both of its types and with both of its tiling keys.
#include <algorithm>

#include "../example_host.h"
#include "cubegroup/operator/run.h"

template <class T>
int Try(double alpha) {
    const std::vector<T> x = example::Pattern<T>(7 * 999, 1);
    const std::vector<T> y = example::Pattern<T>(7 * 999, 2);
    const cubegroup::OperatorResult result = cubegroup::RunOperator(
        "ScaleAdd", {{x, gert::Shape{7, 999}}, {y, gert::Shape{7, 999}}}, {.attributes = {{"alpha", alpha}}});

    std::vector<float> expected(x.size());
    for (size_t index = 0; index < x.size(); ++index) {
        expected[index] = static_cast<float>(alpha) * x[index] + y[index];
    }
    const std::vector<T> z = result.outputs[0].As<T>();
    std::vector<float> got(z.size());
    std::copy(z.begin(), z.end(), got.begin());
    std::printf("key %d on %u blocks: ", static_cast<int>(result.tilingKey), result.blocks);
    return example::Compare(got, expected);
}

int main() {
    return Try<half>(1) != 0 || Try<float>(-2.5) != 0 ? 1 : 0;
}
