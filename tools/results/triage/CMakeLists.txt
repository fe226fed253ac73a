file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(adarare_triage STATIC ${sources})
target_link_libraries(adarare_triage PUBLIC adarare_campaign adarare_exec)

add_library(backtrace MODULE backtrace/handler.cpp)
target_link_options(backtrace PRIVATE LINKER:--as-needed)
target_link_libraries(backtrace PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(backtrace PROPERTIES PREFIX adarare- LIBRARY_OUTPUT_DIRECTORY ${ADARARE_LIB_DIR})
add_dependencies(adarare_triage backtrace)
