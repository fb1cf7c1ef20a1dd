// What cubegroup says about a faulty kernel. docs/diagnostics.md explains each rule.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cubegroup/base/core_id.h"
#include "cubegroup/base/error.h"

namespace cubegroup {

/// A place in the user's source. `file` is empty if it is not known.
struct Location {
    std::string file;
    int line = 0;

    friend bool operator==(const Location&, const Location&) = default;
};

/// One frame of a core's stack.
struct Frame {
    std::string function;  ///< Or the module and offset, if there is no symbol.
    Location location;
};

/// An error ends the launch; a warning does not. Advice is about speed on the chip.
enum class Severity : uint8_t { Error, Warning, Advice };

/// One fault. If several cores have the same fault, there is one report.
struct Report {
    Severity severity = Severity::Error;
    std::string rule;                  ///< Such as "deadlock" or "queue-abandoned".
    std::string message;               ///< One line that gives the cause.
    Location location;                 ///< Where it happened.
    std::vector<CoreId> cores;         ///< The cores at fault, the one that `message` is about first.
    std::vector<Frame> backtrace;      ///< Of a crash, innermost first.
    std::vector<std::string> details;  ///< For a deadlock, the chain of waits; for a time-out, where each core is.
    std::vector<std::string> notes;    ///< The fix, and the waits that follow from the fault.
    std::vector<Location> related;     ///< For a report on two accesses, the other one.
};

/// The report in the compiler's form: `file:line: error: message [rule]`, then indented lines.
std::string ToString(const Report& report);

/// Thrown by a launch whose kernel was at fault. `what()` is the whole report as text.
class KernelFault : public Error {
public:
    explicit KernelFault(Report report);

    /// The report in structured form.
    const Report& GetReport() const { return *report_; }

private:
    std::shared_ptr<const Report> report_;
};

}  // namespace cubegroup
