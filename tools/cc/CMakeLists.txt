file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(adarare-clang-lto ${sources})
target_link_libraries(adarare-clang-lto PRIVATE adarare_programs adarare_binary adarare_config)
set_target_properties(adarare-clang-lto PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ADARARE_BIN_DIR})
add_dependencies(adarare-clang-lto plugins runtime)

# The program's other names. The links are relative, so that the tree can be moved.
set(links ${ADARARE_BIN_DIR}/adarare-clang-lto++ ${ADARARE_LIB_DIR}/ld.lld
          ${ADARARE_LIBEXEC_DIR}/afl-clang-lto ${ADARARE_LIBEXEC_DIR}/afl-clang-lto++)
foreach(archiver IN ITEMS llvm-ar llvm-ranlib)
  list(APPEND links ${ADARARE_BIN_DIR}/adarare-${archiver} ${ADARARE_LIBEXEC_DIR}/afl-${archiver})
endforeach()
foreach(link IN LISTS links)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(RELATIVE_PATH program ${folder} ${ADARARE_BIN_DIR}/adarare-clang-lto)
  file(CREATE_LINK ${program} ${link} SYMBOLIC)
endforeach()
