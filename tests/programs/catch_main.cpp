// Catch2's main. Version 3 has it in a library; version 2 compiles it here.
#if !__has_include(<catch2/catch_test_macros.hpp>) && !defined(__clang_analyzer__)
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif
