adarare_component(support fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(adarare_support PRIVATE ADARARE_VERSION="${PROJECT_VERSION}")
adarare_component(config adarare_support)
