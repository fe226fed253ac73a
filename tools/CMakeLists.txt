adarare_component(launch adarare_programs adarare_config adarare_mutate)
adarare_component(launch/profiles adarare_config nlohmann_json::nlohmann_json)
adarare_component(launch/doctor adarare_launch nlohmann_json::nlohmann_json adarare_triage)
adarare_component(build adarare_programs adarare_config adarare_exec)

adarare_component(ensemble/scheduling adarare_learn adarare_support)
adarare_component(ensemble/store adarare_support nlohmann_json::nlohmann_json)
add_subdirectory(ensemble/engines)
adarare_component(ensemble/dispatch adarare_engines adarare_sanitize adarare_store adarare_scheduling)
adarare_component(ensemble adarare_audit adarare_dispatch)

adarare_component(results/inspect adarare_binary nlohmann_json::nlohmann_json)
adarare_component(results/campaign adarare_programs adarare_audit adarare_store)
adarare_component(results/status adarare_campaign adarare_sanitize)
add_subdirectory(results/triage)
# The library has an audit/ too, so this one cannot be named after its folder.
file(GLOB sources CONFIGURE_DEPENDS results/audit/*.cpp)
add_library(adarare_audit_command STATIC ${sources})
target_link_libraries(adarare_audit_command PUBLIC adarare_campaign adarare_scheduling)
add_subdirectory(results/report)

add_subdirectory(cc)
add_subdirectory(cli)
