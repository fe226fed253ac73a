add_executable(batch_driver driver/main.cpp)
target_compile_options(batch_driver PRIVATE -O0)
target_link_libraries(batch_driver PRIVATE adarare_exec)
# Like bin/adarare, it finds the installation one folder up.
set_target_properties(batch_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
