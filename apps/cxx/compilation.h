// Takes a preprocessed source to an object.
//
// It is compiled once, by the user's compiler, wherever that works. A source whose text depends on the kind of core, or
// which needs `g_coreType` as a constant, is compiled for each kind. One that only clang accepts is given to clang.
#pragma once

#include "cxx/translator.h"

namespace cubegroup::apps {

/// A source, or for an operator's kernel one of its variants.
struct Unit {
    Preprocessed preprocessed;
    std::vector<size_t> combinations{};  ///< Those of its operator's data types that it is for.
};

/// These print the compiler's messages, and throw StepFailed.
void CompileUnit(const Unit& unit, const std::string& object, const Translator& translator, ScratchFolder& scratch);

/// Runs the compiler with `options`, which have -S or -fsyntax-only.
void InspectUnit(const Unit& unit, const Command& options, const Translator& translator, ScratchFolder& scratch);

/// The C++ that the compiler is given for the host and the vector cores.
std::string TranslatedText(const Unit& unit, const Translator& translator);

}  // namespace cubegroup::apps
