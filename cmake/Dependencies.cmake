# Everything comes from the system. `./dev` installs the packages on Debian and Ubuntu.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt 8 REQUIRED)
if(NOT CUBEGROUP_FMT)
    set(CUBEGROUP_FMT fmt::fmt)
endif()
find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

# libbacktrace comes with GCC, in a folder that clang links from but does not search for headers.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libbacktrace.a
                OUTPUT_VARIABLE gcc_backtrace OUTPUT_STRIP_TRAILING_WHITESPACE)
get_filename_component(gcc_folder "${gcc_backtrace}" DIRECTORY)
find_library(CUBEGROUP_BACKTRACE_LIBRARY backtrace HINTS ${gcc_folder} REQUIRED)
find_path(CUBEGROUP_BACKTRACE_INCLUDE_DIR backtrace.h HINTS ${gcc_folder}/include REQUIRED)

# The folder also holds GCC's own intrinsics headers, which clang must not see, so only the one header is exposed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/backtrace)
file(CREATE_LINK ${CUBEGROUP_BACKTRACE_INCLUDE_DIR}/backtrace.h ${PROJECT_BINARY_DIR}/backtrace/backtrace.h SYMBOLIC)
add_library(cubegroup::backtrace INTERFACE IMPORTED)
target_include_directories(cubegroup::backtrace INTERFACE ${PROJECT_BINARY_DIR}/backtrace)
target_link_libraries(cubegroup::backtrace INTERFACE ${CUBEGROUP_BACKTRACE_LIBRARY})
