#pragma once

#include <cstdint>

/// The address to give to SetSyncBaseAddr. A Device needs none, so it is only a mark that is not null.
// NOLINTNEXTLINE(readability-identifier-naming): the vendor's name
extern "C" int32_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length);
