#include "cxx/cube_twin.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "cubegroup/core/identity.h"

namespace cubegroup::apps {
namespace {

/// `if (g_coreType == AIC) goto twin`, in registers that hold no argument.
std::string JumpOnAic(const std::string& target, const std::string& twin) {
    if (target.starts_with("x86_64")) {
        return fmt::format("\tendbr64\n\tmovq g_coreType@GOTPCREL(%rip), %r11\n\tcmpl ${}, (%r11)\n\tje {}\n",
                           AscendC::AIC, twin);
    }
    if (target.starts_with("aarch64")) {
        return fmt::format(
            "\thint 34\n\tadrp x16, :got:g_coreType\n\tldr x16, [x16, :got_lo12:g_coreType]\n\tldr w16, [x16]\n"
            "\tcmp w16, #{}\n\tb.ne .+8\n\tb {}\n",
            AscendC::AIC, twin);
    }
    throw UsageError(
        fmt::format("a source that is compiled for each kind of core needs x86-64 or AArch64, not {}", target));
}

/// The functions that vector code may call on an AIC. A local one that is no kernel is reached only through these.
std::set<std::string> EntryPoints(const std::vector<Symbol>& symbols, const std::vector<std::string>& kernels) {
    std::set<std::string> entries;
    for (const Symbol& symbol : symbols) {
        const auto isMangledFrom = [&](const std::string& kernel) {
            return symbol.name.find(std::to_string(kernel.size()) + kernel) != std::string::npos;
        };
        const bool isKernel = std::any_of(kernels.begin(), kernels.end(), isMangledFrom);
        const bool isPartOrClone = symbol.name.find('.') != std::string::npos;
        if (symbol.isFunction && !isPartOrClone && (!symbol.isLocal || isKernel)) {
            entries.insert(symbol.name);
        }
    }
    return entries;
}

/// Adds the jump to each of `entries` that the assembly defines, and returns those.
std::set<std::string> AddJumps(const std::string& path, const std::set<std::string>& entries,
                               const std::string& target) {
    std::set<std::string> joined;
    std::istringstream lines(ReadWholeFile(path));
    std::string assembly;
    std::string jump;
    for (std::string line; std::getline(lines, line);) {
        // A function may have several labels, and the jump goes after the last.
        if (line.starts_with('\t')) {
            assembly += std::exchange(jump, "");
        } else if (const std::string label = line.substr(0, line.find(':')); entries.contains(label)) {
            jump = JumpOnAic(target, label + std::string(kCubeSuffix));
            joined.insert(label);
        }
        assembly.append(line).push_back('\n');
    }
    WriteWholeFile(path, assembly);
    return joined;
}

}  // namespace

void JoinTwins(const TwoCompilations& parts, const std::string& object, const Translator& translator,
               ScratchFolder& scratch) {
    const ObjectTools tools(translator, scratch);
    const std::string cube = scratch.NewPath("cube.o");
    tools.Join({parts.cubeObject}, cube);
    const std::vector<Symbol> cubeSymbols = tools.SymbolsOf(cube);

    const std::set<std::string> twins =
        AddJumps(parts.vectorAssembly, EntryPoints(cubeSymbols, parts.kernels), translator.Target());
    const std::string vector = scratch.NewPath("vector.o");
    // The assembly has its debug information, and clang would add more of its own.
    const Command quiet = translator.IsClang() ? Command{"-g0", "-Wa,--no-warn"} : Command{};
    RunStep(translator.Compiler() + quiet + Command{"-c", parts.vectorAssembly, "-o", vector});
    std::set<std::string> vectorNames;
    for (const Symbol& symbol : tools.SymbolsOf(vector)) {
        vectorNames.insert(symbol.name);
    }

    Command edits{"--remove-section=.init_array*", "--remove-section=.fini_array*"};
    for (const Symbol& symbol : cubeSymbols) {
        if (twins.contains(symbol.name)) {
            edits.push_back(fmt::format("--redefine-sym={0}={0}{1}", symbol.name, kCubeSuffix));
            edits.push_back(fmt::format("--globalize-symbol={}{}", symbol.name, kCubeSuffix));
        } else if (!symbol.isLocal && vectorNames.contains(symbol.name)) {
            edits.push_back((symbol.MayBeCopied() ? "--localize-symbol=" : "--weaken-symbol=") + symbol.name);
        }
    }
    tools.Edit(cube, edits);
    tools.Join({vector, cube}, object);
}

}  // namespace cubegroup::apps
