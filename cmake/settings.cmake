# Compiler settings, and the layout of the build tree, which is that of an installation.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Parsing the headers of LLVM, Eigen and Catch2 dominates both the build and clang-tidy, so each
# folder is one translation unit. File-local names must therefore be unique within a folder.
option(CMAKE_UNITY_BUILD "Compile each folder as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Without fused multiply-add, a log written on one machine replays exactly on another.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
include_directories(${PROJECT_SOURCE_DIR})

if(ADARARE_SANITIZE)
  # Unoptimised, to keep this second build short.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers})
  add_link_options(${sanitizers})
endif()

if(ADARARE_PRECOMPILE)
  # Programs can then share a precompiled header with libraries.
  set(CMAKE_CXX_COMPILE_OPTIONS_PIE -fPIC)
endif()

set(ADARARE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(ADARARE_LIB_DIR ${PROJECT_BINARY_DIR}/lib/adarare)
set(ADARARE_LIBEXEC_DIR ${PROJECT_BINARY_DIR}/libexec/adarare)
set(ADARARE_SHARE_DIR ${PROJECT_BINARY_DIR}/share/adarare)
