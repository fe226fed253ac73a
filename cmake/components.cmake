# A folder is a component. These functions turn one into a target.

# adarare_component(FOLDER DEPENDENCY...): FOLDER/*.cpp becomes the static library adarare_NAME,
# where NAME is the last part of FOLDER.
function(adarare_component folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  cmake_path(GET folder FILENAME name)
  add_library(adarare_${name} STATIC ${sources})
  target_link_libraries(adarare_${name} PUBLIC ${ARGN})
endfunction()

# adarare_unit_tests(FOLDER DEPENDENCY...): FOLDER/*.cpp becomes a Catch2 program, and each of its
# cases a CTest test. The target unit_tests builds all such programs.
function(adarare_unit_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE test_main ${ARGN})
  add_dependencies(unit_tests ${folder}_tests)
  catch_discover_tests(${folder}_tests TEST_PREFIX "${folder}/")
endfunction()
