# Built only on request, by name.
add_executable(scheduling_benchmark EXCLUDE_FROM_ALL scheduling/decision.cpp)
target_link_libraries(scheduling_benchmark PRIVATE adarare_scheduling)

foreach(major IN LISTS ADARARE_LLVM_FOUND)
  set(planning planning_benchmark_llvm${major})
  add_executable(${planning} EXCLUDE_FROM_ALL compiler/planning.cpp)
  target_compile_options(${planning} PRIVATE -O0 -fno-rtti)
  target_link_libraries(${planning} PRIVATE cloning_llvm${major} library_llvm${major}
                                            nlohmann_json::nlohmann_json)
endforeach()
add_executable(ensemble_store_benchmark EXCLUDE_FROM_ALL ensemble/store.cpp)
target_link_libraries(ensemble_store_benchmark PRIVATE adarare_dispatch)
add_executable(ensemble_workers_benchmark EXCLUDE_FROM_ALL ensemble/workers.cpp)
target_link_libraries(ensemble_workers_benchmark PRIVATE adarare_dispatch)
add_executable(growth_benchmark EXCLUDE_FROM_ALL overhead/growth.cpp)
target_link_libraries(growth_benchmark PRIVATE adarare_afl)
add_executable(report_benchmark EXCLUDE_FROM_ALL report/long_log.cpp)
target_link_libraries(report_benchmark PRIVATE adarare_report)
