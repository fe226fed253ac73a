# What `make install` and `make package` put in place. The build tree already has the layout of an
# installation, so most of it is copied as it stands.
set(manuals ${PROJECT_BINARY_DIR}/share/man/man1)
add_custom_command(OUTPUT ${manuals}/adarare.1.gz
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-manuals $<TARGET_FILE:adarare_cli> ${manuals}
                   DEPENDS adarare_cli write-manuals manual.awk adarare-clang-lto.1
                   COMMENT "Writing the manual pages" VERBATIM)
add_custom_target(manuals ALL DEPENDS ${manuals}/adarare.1.gz)

foreach(folder IN ITEMS bin lib libexec share)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${folder}/ DESTINATION ${folder} USE_SOURCE_PERMISSIONS)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/afl-patches DESTINATION share/adarare USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/adarare)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/adarare)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/adarare RENAME copyright)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME adarare)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME adarare)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "adaptive fuzzing on top of AFL++")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A controller that retunes afl-fuzz as it runs, a compiler wrapper that adds
calling-context coverage, an ensemble that shares cores among fuzzers, and tools
that report on a campaign and group its crashes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, coccinelle, python3")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/package_time.cmake)
include(CPack)
