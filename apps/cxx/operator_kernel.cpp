#include "cxx/operator_kernel.h"

#include "cxx/kernel_variants.h"
#include "cxx/object_file.h"

namespace cubegroup::apps {

std::vector<Unit> TranslateOperatorKernel(const std::string& source, const OperatorHost& host, Translator& translator,
                                          ScratchFolder& scratch) {
    const auto preprocess = [&](const Command& options) {
        const Preprocessed surveyed = translator.Preprocess(source, options, host.file);
        return surveyed.text + surveyed.cubeText;
    };
    std::vector<Unit> units;
    for (const KernelVariant& variant :
         PlanKernelVariants(source, host, translator.Options().kernelSelection, preprocess, scratch)) {
        units.push_back({translator.Preprocess(variant.source, variant.options, host.file), variant.combinations});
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
