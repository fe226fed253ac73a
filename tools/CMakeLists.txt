adarare_component(launch adarare_config adarare_mutate)
add_subdirectory(cc)
add_subdirectory(cli)
