#include "cxx/object_file.h"

#include <fmt/core.h>

#include <sstream>

namespace cubegroup::apps {
namespace {

/// Reads "OFFSET FLAGS SECTION<tab>SIZE [.hidden] NAME", where the flags are seven columns.
std::optional<Symbol> ParseSymbolLine(const std::string& line) {
    const size_t flags = line.find(' ') + 1;
    const size_t section = flags + 8;
    const size_t tab = line.find('\t');
    if (tab == std::string::npos || tab < section || line[section] == '*' || line[flags + 5] == 'd') {
        return std::nullopt;
    }
    return Symbol{.name = line.substr(line.rfind(' ') + 1),
                  .section = line.substr(section, tab - section),
                  .offset = line.substr(0, flags - 1),
                  .isFunction = line[flags + 6] == 'F',
                  .isLocal = line[flags] == 'l',
                  .isWeak = line[flags + 1] == 'w'};
}

/// An inline function or a template has a section named after it, which a function that is only declared weak has not.
bool IsInlineOrTemplate(const Symbol& symbol) {
    return symbol.isWeak && (symbol.section.find("._Z") != std::string::npos || symbol.section.ends_with(symbol.name));
}

}  // namespace

bool Symbol::MayBeCopied() const {
    if (isFunction) {
        return true;
    }
    // Type information and the standard library's constants are known by their addresses.
    for (const char* prefix : {"_ZTI", "_ZTS", "_ZSt", "_ZNSt", "_ZZNSt", "DW.ref."}) {
        if (name.starts_with(prefix)) {
            return false;
        }
    }
    return section.starts_with(".rodata") || section.starts_with(".data.rel.ro");
}

std::vector<Symbol> ObjectTools::SymbolsOf(const std::string& object) const {
    std::string table;
    if (const int status = RunProgram({translator_.Tool("objdump"), "-t", object}, &table); status != 0) {
        fmt::print(stderr, "{}", table);
        throw StepFailed{status};
    }
    std::vector<Symbol> symbols;
    std::istringstream lines(table);
    for (std::string line; std::getline(lines, line);) {
        if (std::optional<Symbol> symbol = ParseSymbolLine(line)) {
            symbols.push_back(std::move(*symbol));
        }
    }
    return symbols;
}

void ObjectTools::Join(const Command& objects, const std::string& joined) const {
    RunStep(Command{translator_.Tool("ld"), "-r", "--force-group-allocation", "-o", joined} + objects);
}

void ObjectTools::Edit(const std::string& object, const Command& options) const {
    std::string words;
    for (const std::string& option : options) {
        words += option + "\n";
    }
    if (!words.empty()) {
        const std::string file = scratch_.NewPath("options");
        WriteWholeFile(file, words);
        RunStep({translator_.Tool("objcopy"), "@" + file, object});
    }
}

void ObjectTools::BindToOwnCode(const std::string& object) const {
    Command options;
    for (const Symbol& symbol : SymbolsOf(object)) {
        if (symbol.name.ends_with(kCubeSuffix)) {
            options.push_back("--localize-symbol=" + symbol.name);
        } else if (IsInlineOrTemplate(symbol) && symbol.MayBeCopied()) {
            // The relocations keep the old symbol, and other files get a new one at the same place.
            options.push_back("--localize-symbol=" + symbol.name);
            options.push_back(fmt::format("--add-symbol={}={}:0x{},weak,{}", symbol.name, symbol.section, symbol.offset,
                                          symbol.isFunction ? "function" : "object"));
        }
    }
    Edit(object, options);
}

}  // namespace cubegroup::apps
