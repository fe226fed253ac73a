# Built only on request, by name.
add_executable(scheduling_benchmark EXCLUDE_FROM_ALL scheduling/decision.cpp)
target_link_libraries(scheduling_benchmark PRIVATE adarare_scheduling)
