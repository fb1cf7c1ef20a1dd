// Which bytes of GM anyone has written. This outlives a launch, and counts only in memory from aclrtMalloc.
//
// A page has a bit for each line that is wholly written. Only a line that is written in part needs its bit for each
// byte. Bits are only ever set, so nothing here takes a lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "check/byte_set.h"
#include "core/instruction.h"
#include "report/code_site.h"

namespace cubegroup::detail {

/// A checked core, for bytes of one allocation at the address that the kernel knows. Returns false, and leaves
/// `unwritten` alone, if each was written, is slack, or is not from aclrtMalloc. Otherwise `unwritten[i]` becomes 0xff
/// for each byte that no one has written, and 0 for the others.
bool FindUnwrittenGm(const std::byte* start, size_t bytes, uint8_t* unwritten);

/// The same, for one line.
ByteMask UnwrittenBytesOf(size_t line);

/// The host has written these bytes of GM.
void NoteInitialised(const GmMap& map, const void* start, size_t bytes);
/// A core has.
void NoteWritten(const PagePart& part);

/// `uninitialized-read`, for an operand in GM that the instruction reads or adds to. `parts` are its bytes.
void CheckWasWritten(const Instruction& instruction, const Footprint& operand, std::span<const PagePart> parts);
void FlagUninitialised(const CodeSite& here, const char* verb, size_t line, ByteMask bytes);

}  // namespace cubegroup::detail
