file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(adarare_coverage STATIC ${sources})
target_link_libraries(adarare_coverage PUBLIC adarare_binary adarare_build adarare_triage)
