cmake_minimum_required(VERSION 3.25)
project(AdaRare VERSION 0.1.0 LANGUAGES C CXX)

option(ADARARE_TESTS "Build the tests" OFF)
option(ADARARE_SANITIZE "Build with ASan and UBSan, for the unit tests and the parsers' harness" OFF)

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
