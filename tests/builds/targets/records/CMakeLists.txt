cmake_minimum_required(VERSION 3.16)
project(records C ASM)

add_library(loaders load.c parse.c tag.S)
add_executable(records main.c)
target_link_libraries(records PRIVATE loaders)
