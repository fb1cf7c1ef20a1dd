// The choices of algorithm that arch 3510 offers. Each gives the same result here.
#pragma once

#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming): the vendor's names.
namespace AscendC {

enum class AtanAlgo : uint8_t { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
enum class CosAlgo : uint8_t { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class ErfAlgo : uint8_t { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
enum class FmodAlgo : uint8_t { NORMAL, ITERATION_COMPENSATION };
enum class PowerAlgo : uint8_t { INTRINSIC, DOUBLE_FLOAT_TECH };
enum class SinAlgo : uint8_t { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class TanhAlgo : uint8_t { INTRINSIC, SUBSECTION_COMPENSATION };

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;

struct AtanConfig {
    AtanAlgo algo{};
};
struct CosConfig {
    CosAlgo algo{};
};
struct ErfConfig {
    ErfAlgo algo{};
};
struct FmodConfig {
    FmodAlgo algo{};
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
struct PowerConfig {
    PowerAlgo algo{};
};
struct SinConfig {
    SinAlgo algo{};
};
struct TanhConfig {
    TanhAlgo algo{};
};

inline constexpr AtanConfig defaultAtanConfig;
inline constexpr CosConfig defaultCosConfig;
inline constexpr ErfConfig defaultErfConfig;
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;
inline constexpr PowerConfig defaultPowerConfig;
inline constexpr SinConfig defaultSinConfig;
inline constexpr TanhConfig DEFAULT_TANH_CONFIG;

}  // namespace AscendC
// NOLINTEND(readability-identifier-naming)
