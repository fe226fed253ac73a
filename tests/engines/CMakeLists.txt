add_executable(engine_driver driver/main.cpp)
target_compile_options(engine_driver PRIVATE -O0)
target_link_libraries(engine_driver PRIVATE adarare_engines nlohmann_json::nlohmann_json)
# Like bin/adarare, it finds the installation one folder up.
set_target_properties(engine_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
