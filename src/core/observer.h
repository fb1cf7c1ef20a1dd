// What watches a core: each check is an Observer, and so is the trace. An observer changes no result.
#pragma once

#include "core/instruction.h"
#include "report/code_site.h"

namespace cubegroup::detail {

/// A load or a store of the kernel's own, in GM or in the core's local room. Only a checked build sees these.
struct ScalarAccess {
    const std::byte* address;
    size_t bytes;
    bool stores;
    bool autoSync;  ///< It is one of the tensor calls that the vendor's compiler synchronises.
    const CodeSite& site;
};

/// One round of a cross-core flag, a barrier or the like. `object` is any address that names it in every core.
struct SyncRound {
    const void* object;
    uint32_t number = 0;
};

/// It is called in the core's own process, with the addresses that the kernel knows.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void BeginLaunch() {}
    /// Around each run of the kernel. A core runs several if the launch has more blocks than cores.
    virtual void BeginBlock() {}
    virtual void EndBlock() {}

    /// Around an instruction's work. Its operands are in bounds.
    virtual void Before(const Instruction& /*instruction*/) {}
    virtual void After(const Instruction& /*instruction*/) {}
    /// In place of those, for a call that is for the other kind of core.
    virtual void Skip(const char* /*name*/, SourceLine /*at*/) {}

    virtual void BeforeScalar(const ScalarAccess& /*access*/) {}

    /// What each core did before it released a round happens before what any does after acquiring it.
    virtual void Release(SyncRound /*round*/) {}
    virtual void Acquire(SyncRound /*round*/) {}
    /// Makes `to` stand for the releases of `from`.
    virtual void Forward(SyncRound /*from*/, SyncRound /*to*/) {}
};

}  // namespace cubegroup::detail
