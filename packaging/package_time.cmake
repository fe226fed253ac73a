# The fields of the package that are read as it is made.

# It is for the distribution's AFL++, which does not itself pull in the linker, the sanitizers'
# runtimes or the symbolizer of its LLVM.
execute_process(COMMAND dpkg-query --show "--showformat=\${Depends}" afl++ OUTPUT_VARIABLE needs)
if(NOT needs MATCHES "clang-([0-9]+)")
  message(FATAL_ERROR "The package depends on Debian's afl++. Install that, and try again.")
endif()
set(llvm ${CMAKE_MATCH_1})
cmake_path(GET CPACK_OUTPUT_CONFIG_FILE PARENT_PATH build)
if(NOT EXISTS "${build}/lib/adarare/passes-llvm${llvm}.so")
  message(FATAL_ERROR "Debian's afl++ uses LLVM ${llvm}. Install llvm-${llvm}-dev, and try again.")
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "afl++ (>= 4.04c), clang-${llvm}, libclang-rt-${llvm}-dev, lld-${llvm}, llvm-${llvm}")

set(CPACK_DEBIAN_PACKAGE_MAINTAINER "AdaRare maintainers <root@localhost>")
if(DEFINED ENV{DEBEMAIL})
  set(CPACK_DEBIAN_PACKAGE_MAINTAINER "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>")
endif()
