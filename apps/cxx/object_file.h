// Reads and changes the symbols of compiled objects, through binutils.
#pragma once

#include "cxx/translator.h"

namespace cubegroup::apps {

/// A function or a variable that an object defines.
struct Symbol {
    std::string name;
    std::string section;
    std::string offset;  ///< In the section, in hexadecimal.
    bool isFunction = false;
    bool isLocal = false;
    bool isWeak = false;

    /// A function, a vtable or a constant table: something that a compilation may have a copy of for itself.
    bool MayBeCopied() const;
};

/// All of these throw StepFailed.
class ObjectTools {
public:
    ObjectTools(const Translator& translator, ScratchFolder& scratch) : translator_(translator), scratch_(scratch) {}

    std::vector<Symbol> SymbolsOf(const std::string& object) const;

    /// Joins objects into one. Its inline functions are out of their section groups, so no linker discards them.
    void Join(const Command& objects, const std::string& joined) const;

    /// Runs objcopy on the object, with any number of options.
    void Edit(const std::string& object, const Command& options) const;

    /// Makes the object's code call its own inline functions and templates, whatever other files define under the same
    /// names. So it is on the chip, where each file's device code is a program of its own. Other files can still call
    /// them, and variables stay shared.
    void BindToOwnCode(const std::string& object) const;

private:
    const Translator& translator_;
    ScratchFolder& scratch_;
};

/// Ends the name of a function as it was compiled for the cube cores.
inline constexpr std::string_view kCubeSuffix = ".cube";

}  // namespace cubegroup::apps
