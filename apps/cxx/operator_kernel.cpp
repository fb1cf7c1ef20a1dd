#include "cxx/operator_kernel.h"

#include "cxx/kernel_variants.h"
#include "cxx/object_file.h"
#include "cxx/operator_neighbours.h"

namespace cubegroup::apps {

std::vector<Unit> TranslateOperatorKernel(const std::string& source, const OperatorHost& host, Translator& translator,
                                          ScratchFolder& scratch) {
    const OperatorNeighbours neighbours(source, scratch);
    const auto preprocess = [&](const std::string& file, const Command& options) {
        Preprocessed result = translator.Preprocess(file, options + neighbours.Options(), host.file);
        neighbours.RestorePaths(result.text);
        neighbours.RestorePaths(result.cubeText);
        return result;
    };
    const auto survey = [&](const Command& options) {
        const Preprocessed surveyed = preprocess(source, options);
        return surveyed.text + surveyed.cubeText;
    };
    std::vector<Unit> units;
    for (const KernelVariant& variant :
         PlanKernelVariants(source, host, translator.Options().kernelSelection, survey, scratch)) {
        units.push_back({preprocess(variant.source, variant.options), variant.combinations});
    }
    return units;
}

void CompileIntoOneObject(const std::vector<Unit>& units, const std::string& object, const Translator& translator,
                          ScratchFolder& scratch) {
    const ObjectTools tools(translator, scratch);
    Command parts;
    for (const Unit& unit : units) {
        const std::string& part = parts.emplace_back(scratch.NewPath("kernel.o"));
        CompileUnit(unit, part, translator, scratch);
        if (parts.size() > 1) {
            tools.Edit(part, {"--keep-global-symbol=cubegroup_none"});
        }
    }
    tools.Join(parts, object);
}

}  // namespace cubegroup::apps
