// Joins the two compilations of one source into one object.
//
// The vector cores' compilation is also the host's, and keeps all its names. Each function that the cube's has too
// begins with a test of the kind of core, and on an AIC jumps to that twin. So a launch, a function pointer and a call
// from another file all come to the right code, and need not know that there are two.
#pragma once

#include "cxx/object_file.h"

namespace cubegroup::apps {

struct TwoCompilations {
    std::string vectorAssembly;  ///< A path, as is the next.
    std::string cubeObject;
    std::vector<std::string> kernels;  ///< Their names in the source.
};

/// The cube's code uses the host's variables, but for `static` ones at file scope, and runs no constructors of its own.
void JoinTwins(const TwoCompilations& parts, const std::string& object, const Translator& translator,
               ScratchFolder& scratch);

}  // namespace cubegroup::apps
