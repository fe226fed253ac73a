cmake_minimum_required(VERSION 3.25)
project(AdaRare VERSION 0.1.0 LANGUAGES C CXX)

option(ADARARE_TESTS "Build the tests" OFF)
option(ADARARE_SANITIZE "Build with ASan and UBSan, for the unit tests and the parsers' harness" OFF)
option(ADARARE_PRECOMPILE "Precompile the common headers, for an unoptimised build with clang" OFF)

include(cmake/settings.cmake)
include(cmake/components.cmake)
include(cmake/llvm.cmake)

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(runtime)
add_subdirectory(libadarare)
add_subdirectory(profiles)
add_subdirectory(engines)
add_subdirectory(llvm-passes)
add_subdirectory(tools)
add_subdirectory(benchmarks)
add_subdirectory(packaging)

if(ADARARE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(ADARARE_SANITIZE)
  # Unoptimised, these two would take most of the tests' time.
  target_compile_options(adarare_learn PRIVATE -O1)
  target_compile_options(adarare_scheduling PRIVATE -O1)
  # clang leaves the sanitizers' runtime to the program.
  target_link_options(adarare_library PRIVATE LINKER:-z,undefs)
  # This is preloaded into programs that have no such runtime.
  target_compile_options(backtrace PRIVATE -fno-sanitize=all)
endif()
if(ADARARE_PRECOMPILE)
  include(cmake/precompile.cmake)
endif()
