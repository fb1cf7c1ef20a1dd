// `non-finite`: a vector call makes an infinity or a NaN from finite operands. Calls that only pass one on are silent,
// so the report is at the first.
#include <cmath>
#include <vector>

#include "report/findings.h"
#include "vector/loops.h"
#include "vector/vector_rules.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

float FloatAt(const void* address, ElementType type) {
    float room = 0;
    return *AsFloats(static_cast<const std::byte*>(address), type, 1, &room);
}

bool IsNonFiniteScalar(const VectorOperand& operand) {
    return operand.kind == VectorOperand::Kind::Scalar && IsFloating(operand.type) &&
           !std::isfinite(FloatAt(&operand.scalar, operand.type));
}

class NonFiniteAdvice final : public Observer {
public:
    void Before(const Instruction& instruction) override {
        if (instruction.vector == nullptr || instruction.pipe != Pipe::V) {
            return;
        }
        const VectorCall& call = instruction.vector->Call();
        allInherited_ = IsNonFiniteScalar(call.a) || IsNonFiniteScalar(call.b);
        inherited_.clear();
        for (const Footprint& operand : instruction.operands) {
            if (!operand.Writes()) {
                NoteSource(operand);
            }
        }
    }

    /// A reduction's result may be stored by a later instruction, on the scalar pipe.
    void After(const Instruction& instruction) override {
        if (instruction.vector == nullptr || allInherited_) {
            return;
        }
        for (const Footprint& operand : instruction.operands) {
            if (operand.Writes() && operand.flow != Flow::Junk) {
                JudgeResult(instruction, operand);
            }
        }
    }

private:
    /// Calls `visit(index, value)` for each element of the stream that is not finite.
    template <class Visitor>
    void ForEachNonFinite(const Footprint& operand, Visitor visit) {
        if (!IsFloating(operand.type)) {
            return;
        }
        const size_t bytes = SizeOf(operand.type);
        ListPieces(operand, pieces_);
        for (const Piece& piece : pieces_) {
            for (size_t offset = 0; offset < piece.bytes; offset += bytes) {
                if (const float value = FloatAt(operand.Start() + piece.offset + offset, operand.type);
                    !std::isfinite(value)) {
                    visit((piece.streamOffset + offset) / bytes, value);
                }
            }
        }
    }

    void NoteSource(const Footprint& source) {
        ForEachNonFinite(source, [&](size_t index, float /*value*/) {
            allInherited_ = allInherited_ || source.flow != Flow::Lanes;
            inherited_.resize(std::max(inherited_.size(), index + 1));
            inherited_[index] = true;
        });
    }

    void JudgeResult(const Instruction& instruction, const Footprint& result) {
        bool reported = false;
        ForEachNonFinite(result, [&](size_t index, float value) {
            if (!reported && (index >= inherited_.size() || !inherited_[index])) {
                reported = true;
                Flag(CheckedRule::NonFinite, "calls {}, which makes {} in element {} from finite operands",
                     instruction.name, std::isnan(value) ? "a NaN" : "an infinity", index);
            }
        });
    }

    bool allInherited_ = false;
    std::vector<bool> inherited_;  ///< For each lane, whether a source was not finite.
    std::vector<Piece> pieces_;
};

}  // namespace

std::unique_ptr<Observer> MakeNonFiniteAdvice() {
    return std::make_unique<NonFiniteAdvice>();
}

}  // namespace cubegroup::detail
