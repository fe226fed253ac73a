# Finds every LLVM that the pass plugin can be built for. find_package() loads only one LLVM for a
# whole project, so each is asked through its llvm-config instead.
#
# Sets ADARARE_LLVM_FOUND to their major versions, and makes two targets for each:
#   headers_llvmNN  for code that runs inside that LLVM's linker
#   library_llvmNN  the same and libLLVM itself, for programs

set(ADARARE_LLVM_VERSIONS "" CACHE STRING "LLVM major versions to build for; empty means all")

function(adarare_ask_llvm config question answer)
  execute_process(COMMAND ${config} ${question} OUTPUT_VARIABLE text ERROR_QUIET
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${answer} "${text}" PARENT_SCOPE)
endfunction()

function(adarare_find_llvm)
  string(REPLACE ":" ";" folders "$ENV{PATH}")
  list(TRANSFORM folders APPEND "/llvm-config*" OUTPUT_VARIABLE patterns)
  file(GLOB on_path ${patterns})
  file(GLOB packaged /usr/lib/llvm-*/bin/llvm-config)

  set(found "")
  foreach(config IN ITEMS $ENV{LLVM_CONFIG} ${on_path} ${packaged})
    adarare_ask_llvm(${config} --version version)
    string(REGEX MATCH "^[0-9]+" major "${version}")
    if(NOT major OR major LESS 14 OR major IN_LIST found)
      continue()
    endif()
    if(ADARARE_LLVM_VERSIONS AND NOT major IN_LIST ADARARE_LLVM_VERSIONS)
      continue()
    endif()
    adarare_ask_llvm(${config} --includedir headers)
    if(NOT EXISTS "${headers}/llvm/IR/Module.h")
      continue()
    endif()
    adarare_ask_llvm(${config} --libfiles libraries)
    separate_arguments(libraries)

    add_library(headers_llvm${major} INTERFACE)
    target_include_directories(headers_llvm${major} SYSTEM INTERFACE ${headers})
    add_library(library_llvm${major} INTERFACE)
    target_link_libraries(library_llvm${major} INTERFACE headers_llvm${major} ${libraries})
    list(APPEND found ${major})
  endforeach()

  if(NOT found)
    message(FATAL_ERROR "No LLVM 14 or later with headers was found. Install llvm-NN-dev, where "
                        "NN is what `afl-clang-lto -dumpversion` starts with, or set LLVM_CONFIG.")
  endif()
  list(SORT found COMPARE NATURAL)
  set(ADARARE_LLVM_FOUND ${found} PARENT_SCOPE)
endfunction()

adarare_find_llvm()
