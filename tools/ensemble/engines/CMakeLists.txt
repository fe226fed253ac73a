file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(adarare_engines STATIC ${sources})
target_link_libraries(adarare_engines PUBLIC adarare_launch adarare_exec
                      PRIVATE nlohmann_json::nlohmann_json)

add_library(alarm_pause MODULE alarm_pause/alarm_pause.cpp alarm_pause/spare_heap.cpp)
# It goes into the user's target, which may have a C++ library of its own.
set_target_properties(alarm_pause PROPERTIES LINKER_LANGUAGE C
                                             LIBRARY_OUTPUT_DIRECTORY ${ADARARE_LIB_DIR})
target_compile_options(alarm_pause PRIVATE -fno-exceptions -fno-builtin -fno-sanitize=all)
target_link_options(alarm_pause PRIVATE LINKER:--as-needed)
add_dependencies(adarare_engines alarm_pause adarare_library)
