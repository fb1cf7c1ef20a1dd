// The graph engine's way to the chip, for host functions whose context has none.
#pragma once

#include <string>

#include "cubegroup/host/platform.h"

namespace fe {

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
struct PlatformInfo {
    struct {
        std::string short_soc_version;
    } str_info;
    struct {
        uint32_t ai_core_cnt = 0;
        uint32_t vector_core_cnt = 0;
        uint64_t l2_size = 0;
    } soc_info;
    struct {
        uint64_t ub_size = 0;
        uint64_t l1_size = 0;
        uint64_t l0_a_size = 0;
        uint64_t l0_b_size = 0;
        uint64_t l0_c_size = 0;
    } ai_core_spec;
};

struct OptionalInfo {
    std::string soc_version;
};
// NOLINTEND(readability-identifier-naming)

class PlatformInfoManager {
public:
    static PlatformInfoManager& Instance();
    /// Describes the default Device's chip, and returns 0.
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const;
};

}  // namespace fe
