# One object, so that the wrapper adds one word to a link. It goes into users' programs, so it takes
# none of this build's sanitizers, and the compiler may not add calls of its own to it.
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS -Wall -Wextra -O2 -ffreestanding -fno-stack-protector
                                                -U_FORTIFY_SOURCE -fvisibility=hidden -fno-lto)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/runtime/repeats/")
add_library(runtime_objects OBJECT ${sources})
set_target_properties(runtime_objects PROPERTIES C_STANDARD 11 C_EXTENSIONS ON UNITY_BUILD OFF)
target_compile_definitions(runtime_objects PRIVATE _GNU_SOURCE)

add_custom_command(OUTPUT ${ADARARE_LIB_DIR}/runtime.o
                   COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:runtime_objects> -o ${ADARARE_LIB_DIR}/runtime.o
                   DEPENDS runtime_objects $<TARGET_OBJECTS:runtime_objects>
                   COMMAND_EXPAND_LISTS VERBATIM)

# This goes into whatever has AddressSanitizer, twins and shared libraries included.
add_library(repeats_object OBJECT repeats/repeats.c)
set_target_properties(repeats_object PROPERTIES C_STANDARD 11 C_EXTENSIONS ON UNITY_BUILD OFF)
add_custom_command(OUTPUT ${ADARARE_LIB_DIR}/repeats.o
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:repeats_object> ${ADARARE_LIB_DIR}/repeats.o
                   DEPENDS repeats_object $<TARGET_OBJECTS:repeats_object> VERBATIM)

add_custom_target(runtime ALL DEPENDS ${ADARARE_LIB_DIR}/runtime.o ${ADARARE_LIB_DIR}/repeats.o)
