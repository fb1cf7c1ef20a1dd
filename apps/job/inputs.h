// From the job's options to its problem and its data.
#pragma once

#include <optional>
#include <string>

#include "job/input_file.h"
#include "job/problem.h"

namespace cubegroup::apps {

struct InputOptions {
    std::optional<Extents> shape;
    std::optional<ElementType> type;
    bool randomFill = false;
    std::optional<std::string> a;
    std::optional<std::string> b;
    std::optional<std::string> bias;
    bool transA = false;
    bool transB = false;
};

class JobInputs {
public:
    /// Reads the files' headers and checks that everything agrees, without reading the data. Throws UsageError.
    explicit JobInputs(const InputOptions& options);

    const Problem& GetProblem() const { return problem_; }

    /// Reads or generates A, B and the bias. Once only.
    void Load(const Matrices& matrices);

private:
    ElementType ChooseType(const InputOptions& options) const;
    Extents ChooseShape(const InputOptions& options) const;
    void CheckBias();

    std::optional<InputFile> a_;
    std::optional<InputFile> b_;
    std::optional<InputFile> bias_;
    bool randomFill_;
    Problem problem_;
};

}  // namespace cubegroup::apps
