file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(adarare_triage STATIC ${sources})
target_link_libraries(adarare_triage PUBLIC adarare_campaign adarare_exec)
