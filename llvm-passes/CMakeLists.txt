# Each folder is built once for each LLVM: points-to/ becomes points_to_llvm14, points_to_llvm19...
# A program that uses one also links library_llvmNN. The two plugins do not: they take LLVM
# from the linker or the compiler that loads them.

file(GLOB all_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM all_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

add_custom_target(plugins)

foreach(major IN LISTS ADARARE_LLVM_FOUND)
  foreach(folder IN LISTS folders)
    set(sources ${all_sources})
    list(FILTER sources INCLUDE REGEX "^${folder}/")
    string(REPLACE "-" "_" target ${folder}_llvm${major})
    if(folder MATCHES "^(plugin|traps)$")
      add_library(${target} MODULE ${sources})
    else()
      add_library(${target} STATIC ${sources})
    endif()
    target_link_libraries(${target} PUBLIC headers_llvm${major})
    # LLVM may have been built without either.
    target_compile_options(${target} PRIVATE -fno-rtti -fno-exceptions)
  endforeach()

  target_link_libraries(cloning_llvm${major} PUBLIC points_to_llvm${major})
  target_link_libraries(cloning_llvm${major} PRIVATE nlohmann_json::nlohmann_json)
  target_link_libraries(plugin_llvm${major} PRIVATE cloning_llvm${major} tokens_llvm${major})
  target_link_libraries(program_map_llvm${major} PUBLIC cloning_llvm${major})
  target_link_libraries(plugin_llvm${major} PRIVATE program_map_llvm${major})
  target_link_libraries(comparisons_llvm${major} PUBLIC cloning_llvm${major} tokens_llvm${major})
  target_link_libraries(plugin_llvm${major} PRIVATE comparisons_llvm${major} twin_llvm${major})
  target_link_libraries(workarounds_llvm${major} PUBLIC cloning_llvm${major})
  target_link_libraries(plugin_llvm${major} PRIVATE workarounds_llvm${major})
  set_target_properties(plugin_llvm${major} PROPERTIES PREFIX "" OUTPUT_NAME passes-llvm${major}
                                                       LIBRARY_OUTPUT_DIRECTORY ${ADARARE_LIB_DIR})
  set_target_properties(traps_llvm${major} PROPERTIES PREFIX "" OUTPUT_NAME traps-llvm${major}
                                                      LIBRARY_OUTPUT_DIRECTORY ${ADARARE_LIB_DIR})
  add_dependencies(plugins plugin_llvm${major} traps_llvm${major})
endforeach()
