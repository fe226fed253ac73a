find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(adarare_cli ${sources})
set_target_properties(adarare_cli PROPERTIES OUTPUT_NAME adarare
                                             RUNTIME_OUTPUT_DIRECTORY ${ADARARE_BIN_DIR})
# Nothing here is hot, and optimising CLI11 would be the longest step of the build.
target_compile_options(adarare_cli PRIVATE -O0)
target_link_libraries(adarare_cli PRIVATE CLI11::CLI11 adarare_aim adarare_audit_command
                      adarare_build adarare_cluster adarare_cmin adarare_coverage adarare_doctor
                      adarare_ensemble adarare_gate adarare_inspect adarare_profiles
                      adarare_project adarare_report)
