adarare_component(launch adarare_config adarare_mutate)
add_subdirectory(cli)
