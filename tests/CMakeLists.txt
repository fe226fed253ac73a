find_package(Catch2 REQUIRED)
include(Catch)

add_library(test_main STATIC harness/main.cpp)
target_compile_options(test_main PRIVATE -O0)
target_link_libraries(test_main PUBLIC Catch2::Catch2)

adarare_unit_tests(support adarare_support)
include(afl-patches/glue.cmake)
add_subdirectory(points-to)
adarare_unit_tests(mutate adarare_mutate)
add_executable(print_tokens mutate/tools/print_tokens.cpp)
target_link_libraries(print_tokens PRIVATE adarare_mutate)
adarare_unit_tests(scheduling adarare_scheduling)
adarare_unit_tests(launch adarare_launch)
adarare_unit_tests(ensemble_folder adarare_ensemble_folder)
adarare_unit_tests(binary adarare_binary)
adarare_unit_tests(config adarare_config)
adarare_unit_tests(learn adarare_learn adarare_support)
adarare_unit_tests(control adarare_control)
adarare_unit_tests(coverage adarare_coverage)
adarare_unit_tests(audit adarare_audit)
adarare_unit_tests(host adarare_host)

# The tests that run whole programs are written for pytest, and listed when CTest starts.
configure_file(harness/list_pytest_cases.cmake.in list_pytest_cases.cmake @ONLY)
set_property(DIRECTORY APPEND
             PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/list_pytest_cases.cmake)
configure_file(harness/CTestCustom.cmake.in ${PROJECT_BINARY_DIR}/CTestCustom.cmake @ONLY)
