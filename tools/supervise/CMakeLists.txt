file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(adarare_supervise STATIC ${sources})
target_link_libraries(adarare_supervise PUBLIC adarare_support)

file(GLOB sources CONFIGURE_DEPENDS warden/*.cpp)
add_executable(warden ${sources})
target_link_libraries(warden PRIVATE adarare_support)
set_target_properties(warden PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ADARARE_LIB_DIR})
add_dependencies(adarare_supervise warden)
