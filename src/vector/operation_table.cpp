#include "vector/operation_table.h"

#include <array>
#include <bit>

namespace cubegroup::detail {

std::string TypeSet::Names() const {
    std::string names;
    for (int number = 0; number < static_cast<int>(std::bit_width(bits_)); ++number) {
        if (const auto type = static_cast<ElementType>(number); Has(type)) {
            names += names.empty() ? "" : ", ";
            names += ToString(type);
        }
    }
    return names;
}

TypeSet OperationInfo::TypesOn(Arch arch) const {
    switch (arch) {
        case Arch::Ascend910B: return on2201;
        case Arch::Ascend950: return on3510;
    }
    return {};
}

std::span<const OperationInfo> VectorOperations() {
    using namespace types;
#define CUBEGROUP_OPERATION_INFO(Name, form, cName, domain, on2201, on3510, cycles, ...) \
    OperationInfo{VectorOp::Name, #Name, OperandForm::form, #cName, on2201, on3510, cycles},
    static constexpr std::array kOperations{CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_OPERATION_INFO)};
#undef CUBEGROUP_OPERATION_INFO
    return kOperations;
}

}  // namespace cubegroup::detail
