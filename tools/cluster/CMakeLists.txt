# job.sh becomes a string, without the lines that are there for shellcheck.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS job.sh)
file(READ job.sh job)
string(REGEX REPLACE "^#![^\n]*\n# shellcheck[^\n]*\n" "" job "${job}")
file(CONFIGURE OUTPUT job_text.inc CONTENT "R\"job(@job@)job\"\n" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(adarare_cluster STATIC ${sources})
target_include_directories(adarare_cluster PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(adarare_cluster PUBLIC adarare_project adarare_status)
