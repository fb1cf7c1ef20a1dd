find_package(Catch2 REQUIRED)

set(catch $<IF:$<VERSION_LESS:${Catch2_VERSION},3>,Catch2::Catch2,Catch2::Catch2WithMain>)

set(CUBEGROUP_TEST_PARTS "" CACHE STRING "The folders of tests to build, such as vector;check. Empty for all of them.")

# Removes from a list of folders those that CUBEGROUP_TEST_PARTS leaves out.
function(cubegroup_keep_chosen_parts list)
    if(CUBEGROUP_TEST_PARTS)
        list(JOIN CUBEGROUP_TEST_PARTS "|" chosen)
        list(FILTER ${list} INCLUDE REGEX "^(${chosen})$")
        set(${list} ${${list}} PARENT_SCOPE)
    endif()
endfunction()

# It takes long to compile, so both test programs share it.
add_library(cubegroup-test-main OBJECT programs/catch_main.cpp)
target_compile_features(cubegroup-test-main PRIVATE cxx_std_17)
target_compile_options(cubegroup-test-main PRIVATE -O0 -g0)
target_link_libraries(cubegroup-test-main PUBLIC ${catch})

# One program holds every test. Reports are checked against the tests' own lines, which -g1 is enough for.
cubegroup_own_program(cubegroup-tests)
target_include_directories(cubegroup-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(cubegroup-tests PRIVATE -g1 -ffp-contract=off)
target_link_libraries(cubegroup-tests PRIVATE cubegroup_internal nlohmann_json::nlohmann_json rt cubegroup-test-main)

if(CMAKE_CROSSCOMPILING)
    if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
        message(FATAL_ERROR "cross-compiled tests need Catch2 2, which is all headers; version 3's library is the host's")
    endif()
    # The parts that depend on the architecture, and whose tests start no other program.
    set(parts base group matmul sync)
    cubegroup_add_folders(cubegroup-tests support ${parts})
    target_compile_definitions(cubegroup-tests PRIVATE CUBEGROUP_TEST_EMULATED)
    cubegroup_always_optimise(matmul/aot_test.cpp)
    foreach(tag ${parts})
        add_test(NAME ${tag} COMMAND cubegroup-tests "[${tag}]~[long]" --warn NoAssertions)
        set_tests_properties(${tag} PROPERTIES TIMEOUT 900)
    endforeach()
    return()
endif()

set(parts apps base c_api core cube device group host manual maths matmul memory operator profile rewrite rows sync tiling trace vector)
if(CUBEGROUP_SANITIZE)
    list(REMOVE_ITEM parts manual) # Its programs are checked, and so cannot load a sanitized library.
endif()
cubegroup_keep_chosen_parts(parts)
cubegroup_add_folders(cubegroup-tests support ${parts})
# Optimising takes longer than the tests do. The examples and the other test programs are optimised.
target_compile_options(cubegroup-tests PRIVATE -O0)
set_source_files_properties(matmul/aot_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(cubegroup-tests PRIVATE cubegroup_job cubegroup_rewrite)
set_source_files_properties(device/crash_test.cpp PROPERTIES
                            COMPILE_OPTIONS "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,cubegroup-tests>:-O2>;-g")

cubegroup_own_program(cubegroup-test-host programs/host_scenarios.cpp)
target_compile_options(cubegroup-test-host PRIVATE -g0 -UNDEBUG)
target_link_libraries(cubegroup-test-host PRIVATE ${CMAKE_DL_LIBS})

cubegroup_own_program(cubegroup-test-large-frame programs/large_frame.cpp)
target_compile_options(cubegroup-test-large-frame PRIVATE -g1)

cubegroup_own_program(cubegroup-test-cpu-debug programs/cpu_debug.cpp)

cubegroup_add_executable(cubegroup-test-dialect programs/dialect.asc programs/dialect_scale.asc)
cubegroup_own_target(cubegroup-test-dialect)

cubegroup_add_executable(cubegroup-test-ub-arrays programs/ub_arrays.asc)
cubegroup_own_target(cubegroup-test-ub-arrays)

cubegroup_add_executable(cubegroup-test-two-kinds programs/two_kinds.asc programs/two_kinds_other.asc)
cubegroup_own_target(cubegroup-test-two-kinds)

cubegroup_add_executable(cubegroup-test-operator programs/operator_mistakes.asc)
cubegroup_own_target(cubegroup-test-operator)

cubegroup_add_executable(cubegroup-test-schedules programs/schedules.asc)
cubegroup_own_target(cubegroup-test-schedules)

# The tests build this one themselves, with each compiler. It is here for the warnings and for clang-tidy.
cubegroup_add_executable(cubegroup-test-accesses programs/checked_accesses.asc)
cubegroup_own_target(cubegroup-test-accesses)

add_library(cubegroup-test-plugin MODULE programs/plugin.cpp programs/compile_errors.cpp)
cubegroup_own_target(cubegroup-test-plugin)
target_link_libraries(cubegroup-test-plugin PRIVATE cubegroup)

# The rules of checked mode, and the other parts' kernels once more under them. Its hooks have ASan's names, so the
# sanitized build has this program only for clang-tidy.
cubegroup_own_program(cubegroup-checked-tests)
set(checked_parts check rules)
cubegroup_keep_chosen_parts(checked_parts)
cubegroup_add_folders(cubegroup-checked-tests ${checked_parts})
target_include_directories(cubegroup-checked-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(cubegroup-checked-tests PRIVATE CUBEGROUP_CHECKED_FIELDS)
target_compile_options(cubegroup-checked-tests PRIVATE -ffp-contract=off)
target_link_libraries(cubegroup-checked-tests PRIVATE cubegroup_internal nlohmann_json::nlohmann_json rt cubegroup-test-main)
if(CUBEGROUP_SANITIZE)
    set_target_properties(cubegroup-checked-tests PROPERTIES EXCLUDE_FROM_ALL ON)
    target_compile_definitions(cubegroup-checked-tests PRIVATE CUBEGROUP_CHECKED)
else()
    set(kernel_parts c_api core cube group maths matmul memory rows sync tiling trace vector)
    cubegroup_keep_chosen_parts(kernel_parts)
    cubegroup_add_folders(cubegroup-checked-tests support ${kernel_parts})
    if(device IN_LIST parts)
        target_sources(cubegroup-checked-tests PRIVATE device/crash_test.cpp device/deadlock_test.cpp device/device_test.cpp)
        list(APPEND checked_parts device)
    endif()
    target_link_libraries(cubegroup-checked-tests PRIVATE cubegroup::checked)
    foreach(tag ${checked_parts} ${kernel_parts})
        add_test(NAME checked.${tag} COMMAND cubegroup-checked-tests "[${tag}]~[plain]~[aot]~[long]" --warn NoAssertions)
    endforeach()
endif()

set(sanitized $<BOOL:${CUBEGROUP_SANITIZE}>)
foreach(tag ${parts} examples)
    add_test(NAME ${tag} COMMAND cubegroup-tests "[${tag}]$<${sanitized}:~[unsanitized]>" --warn NoAssertions)
endforeach()

file(STRINGS programs/compile_errors.cpp mistakes REGEX "defined\\(MISTAKE_")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS programs/compile_errors.cpp)
foreach(line ${mistakes})
    string(REGEX MATCH "(MISTAKE_[A-Z0-9_]+)\\) +// (.*)" _ "${line}")
    set(mistake ${CMAKE_MATCH_1})
    string(REGEX REPLACE "[()]" "." message "${CMAKE_MATCH_2}")
    add_test(NAME compile.${mistake}
             COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -D${mistake} -I${PROJECT_SOURCE_DIR}/include
                     ${CMAKE_CURRENT_SOURCE_DIR}/programs/compile_errors.cpp)
    set_tests_properties(compile.${mistake} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${message}")
endforeach()

if(CUBEGROUP_INSTALL AND NOT CUBEGROUP_SANITIZE)
    add_test(NAME wrapper COMMAND cubegroup-tests [wrapper])
    add_test(NAME toolkit COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/toolkit/check_toolkit.sh ${PROJECT_BINARY_DIR})
    foreach(way archive fetch)
        add_test(NAME package.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check_package.sh ${way}
                                             ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    endforeach()
endif()

if(TARGET cubegroup-bench AND NOT CUBEGROUP_SANITIZE)
    # These run only under `ctest -C bench`, so that the other tests need not wait for the benchmarks to build.
    add_test(NAME bench.build CONFIGURATIONS bench COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target cubegroup-bench)
    add_test(NAME bench CONFIGURATIONS bench COMMAND cubegroup-tests [bench])
    set_tests_properties(bench.build PROPERTIES FIXTURES_SETUP bench RUN_SERIAL ON)
    set_tests_properties(bench PROPERTIES FIXTURES_REQUIRED bench)
endif()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 900 ENVIRONMENT CUBEGROUP_CACHE=${PROJECT_BINARY_DIR}/cache)
