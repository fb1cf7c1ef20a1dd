#include "core/core.h"
#include "core/instruction.h"
#include "cubegroup/intrinsics/copy.h"
#include "intrinsics/raw_pointers.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

TensorRef EndOfCopy(const IntrinsicCopy& copy, const volatile void* address, bool isInGm, const char* role) {
    if (isInGm) {
        return TensorRef::InGm(const_cast<const void*>(address));
    }
    return SpanOfRawPointer(address, 0, RawSpelling::Intrinsic, copy.name, role, copy.at);
}

TensorRef TargetOf(const IntrinsicCopy& copy) {
    return EndOfCopy(copy, copy.dst, copy.route == UbRoute::UbToGm, "destination");
}

TensorRef SourceOf(const IntrinsicCopy& copy) {
    return EndOfCopy(copy, copy.src, copy.route == UbRoute::GmToUb, "source");
}

}  // namespace

void CopyRawBlocks(const IntrinsicCopy& copy, uint64_t bursts, uint64_t length, uint64_t srcGap, uint64_t dstGap) {
    if (RunsOn(CoreKind::Aiv, copy.name, copy.at)) {
        CopyBlocks(copy.name, TargetOf(copy), SourceOf(copy),
                   {bursts, length * kBlockBytes, srcGap * kBlockBytes, dstGap * kBlockBytes},
                   WithoutAutoSync(copy.at));
    }
}

void CopyRawPadded(const IntrinsicCopy& copy, CopyRows rows, const CopyPadding& padding) {
    if (!RunsOn(CoreKind::Aiv, copy.name, copy.at)) {
        return;
    }
    if (copy.route == UbRoute::GmToUb) {
        rows.targetGap *= kBlockBytes;
    } else if (padding.left == 0 && padding.right == 0) {
        rows.sourceGap *= kBlockBytes;
    } else {
        Fault(rule::kUnsupported, "calls {} with padding, and the vendor does not say what that does to GM", copy.name);
    }
    CopyPadded(copy.name, TargetOf(copy), SourceOf(copy), rows, padding, WithoutAutoSync(copy.at));
}

void SetCopyAtomicOp(AtomicOp op, SourceLine at) {
    Enter(at);
    SetCopyAtomic(op, gCore.registers.atomicType, at);
}

}  // namespace cubegroup::detail
