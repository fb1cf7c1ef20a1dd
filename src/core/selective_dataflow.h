#pragma once

#include "core/instruction.h"

namespace cubegroup::detail {

/// A Dataflow that drops some unwritten data, such as padding. So a report must ask it which data it passed on.
class SelectiveDataflow : public Dataflow {
public:
    struct Cause {
        size_t operand;
        uint64_t offset;  ///< The data is the first that is unwritten from this byte of the operand on.
    };

    /// After Carry. Nothing if it cannot tell.
    virtual std::optional<Cause> LastCause() const = 0;

protected:
    ~SelectiveDataflow() = default;
};

}  // namespace cubegroup::detail
