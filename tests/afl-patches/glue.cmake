# The contract test: the glue that needs nothing from AFL++, against builds of a recording library.
file(GLOB glue CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/afl-patches/glue/afl-fuzz-adarare-*.c)
add_library(patch_glue STATIC ${glue})
target_include_directories(patch_glue PUBLIC ${PROJECT_SOURCE_DIR}/afl-patches)
target_link_libraries(patch_glue PUBLIC ${CMAKE_DL_LIBS})

adarare_unit_tests(afl-patches patch_glue adarare_support)
target_compile_definitions(afl-patches_tests PRIVATE RECORDER_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

foreach(recorder recorder recorder_without_attach recorder_without_status recorder_without_executions)
  add_library(${recorder} MODULE ${CMAKE_CURRENT_LIST_DIR}/targets/recorder.c)
  add_dependencies(afl-patches_tests ${recorder})
endforeach()
target_compile_definitions(recorder_without_attach PRIVATE WITHOUT_ATTACH)
target_compile_definitions(recorder_without_status PRIVATE WITHOUT_STATUS)
target_compile_definitions(recorder_without_executions PRIVATE WITHOUT_EXECUTIONS)
