find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(adarare_cli ${sources})
set_target_properties(adarare_cli PROPERTIES OUTPUT_NAME adarare
                                             RUNTIME_OUTPUT_DIRECTORY ${ADARARE_BIN_DIR})
# Nothing here is hot, and optimising CLI11 would be the longest step of the build.
target_compile_options(adarare_cli PRIVATE -O0)
target_link_libraries(adarare_cli PRIVATE adarare_build)
target_link_libraries(adarare_cli PRIVATE CLI11::CLI11 adarare_launch)
target_link_libraries(adarare_cli PRIVATE adarare_report adarare_status)
target_link_libraries(adarare_cli PRIVATE adarare_inspect)
target_link_libraries(adarare_cli PRIVATE adarare_triage adarare_audit_command adarare_profiles adarare_doctor)
target_link_libraries(adarare_cli PRIVATE adarare_ensemble)
