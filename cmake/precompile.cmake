# With clang, the common headers are parsed once for all targets. gcc gains little from that.
# Include this last: it applies to the targets that exist.

function(adarare_targets_below folder result)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    adarare_targets_below(${subfolder} more)
    list(APPEND targets ${more})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# adarare_precompile(NAME HEADER...): the target NAME precompiles the common headers, and these.
function(adarare_precompile name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
  target_precompile_headers(${name} PRIVATE <algorithm> <chrono> <filesystem> <fstream> <functional>
                            <optional> <set> <span> <fmt/ranges.h> <nlohmann/json.hpp> ${ARGN})
endfunction()

function(adarare_share_headers)
  adarare_targets_below(${PROJECT_SOURCE_DIR} targets)
  adarare_precompile(common_headers)
  if(ADARARE_TESTS)
    adarare_precompile(test_headers ${PROJECT_SOURCE_DIR}/tests/harness/catch.h)
  endif()
  get_target_property(usual_options common_headers COMPILE_OPTIONS)
  foreach(target IN LISTS targets)
    get_target_property(options ${target} COMPILE_OPTIONS)
    get_target_property(sources ${target} SOURCES)
    get_target_property(standard ${target} CXX_STANDARD)
    list(REMOVE_ITEM options -O0)
    # A precompiled header serves only the language and the options that it was made with.
    if(NOT options STREQUAL usual_options OR NOT standard EQUAL CMAKE_CXX_STANDARD
       OR sources MATCHES "\\.c(;|$)")
      continue()
    elseif(target MATCHES "^adarare_" AND sources MATCHES "\\.cpp")
      target_precompile_headers(${target} REUSE_FROM common_headers)
    elseif(target MATCHES "_tests$" AND sources MATCHES "\\.cpp")
      target_precompile_headers(${target} REUSE_FROM test_headers)
    endif()
  endforeach()
endfunction()

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  adarare_share_headers()
endif()
