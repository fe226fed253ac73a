adarare_component(${CMAKE_CURRENT_SOURCE_DIR} adarare_harness adarare_triage)
