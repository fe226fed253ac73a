find_library(LIBARCHIVE archive REQUIRED)
find_library(LIBINIH inih REQUIRED)
adarare_component(${CMAKE_CURRENT_SOURCE_DIR} adarare_exec adarare_store ${LIBARCHIVE} ${LIBINIH})
