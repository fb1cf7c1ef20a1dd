// REG_OP, which describes an operator to the graph compiler. cubegroup builds no graphs, so a prototype only compiles.
#pragma once

#include "cubegroup/operator/graph_types.h"

namespace cubegroup::detail {

struct GraphPrototype {
    constexpr GraphPrototype Entry() const { return *this; }
};

}  // namespace cubegroup::detail

#define REG_OP(Type) [[maybe_unused]] constexpr auto kCubegroupPrototype##Type = ::cubegroup::detail::GraphPrototype()
#define INPUT(...) Entry()
#define OPTIONAL_INPUT(...) Entry()
#define DYNAMIC_INPUT(...) Entry()
#define OUTPUT(...) Entry()
#define DYNAMIC_OUTPUT(...) Entry()
#define ATTR(...) Entry()
#define REQUIRED_ATTR(...) Entry()
#define DATATYPE(...) Entry()
#define OP_END_FACTORY_REG(Type) Entry();
