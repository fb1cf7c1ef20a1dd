# CMake reads this after it has determined the compiler.
execute_process(COMMAND "${CMAKE_ASC_COMPILER}" --version OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_ASC_COMPILER_WORKS TRUE)
