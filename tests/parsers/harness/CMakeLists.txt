add_library(parser_table STATIC parsers.cpp)
target_compile_options(parser_table PRIVATE -O0)
target_compile_definitions(parser_table PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(parser_table PUBLIC adarare_audit adarare_schedule adarare_mutate adarare_sanitize
                      adarare_harness adarare_share adarare_triage)

add_executable(write_parser_seeds write_seeds.cpp)
target_link_libraries(write_parser_seeds PRIVATE parser_table)

# Only a fuzzer's compiler has the driver: see scripts/fuzz-parsers.
add_executable(parser_harness EXCLUDE_FROM_ALL entry.cpp)
target_link_options(parser_harness PRIVATE -fsanitize=fuzzer)
target_link_libraries(parser_harness PRIVATE parser_table)
