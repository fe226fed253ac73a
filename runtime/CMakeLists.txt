# One object, so that the wrapper adds one word to a link. It goes into users' programs, so it takes
# none of this build's sanitizers, and the compiler may not add calls of its own to it.
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS -Wall -Wextra -O2 -ffreestanding -fno-stack-protector
                                                -U_FORTIFY_SOURCE -fvisibility=hidden -fno-lto)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/runtime/(mutator|repeats)/")
add_library(runtime_objects OBJECT ${sources})
set_target_properties(runtime_objects PROPERTIES C_STANDARD 11 C_EXTENSIONS ON UNITY_BUILD OFF)
target_compile_definitions(runtime_objects PRIVATE _GNU_SOURCE)

add_custom_command(OUTPUT ${ADARARE_LIB_DIR}/runtime.o
                   COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:runtime_objects> -o ${ADARARE_LIB_DIR}/runtime.o
                   DEPENDS runtime_objects $<TARGET_OBJECTS:runtime_objects>
                   COMMAND_EXPAND_LISTS VERBATIM)

# An object that only some links get, of the sources that follow its name.
function(add_optional_object name)
  add_library(${name}_object OBJECT ${ARGN})
  set_target_properties(${name}_object PROPERTIES C_STANDARD 11 C_EXTENSIONS ON UNITY_BUILD OFF)
  add_custom_command(OUTPUT ${ADARARE_LIB_DIR}/${name}.o
                     COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:${name}_object> -o ${ADARARE_LIB_DIR}/${name}.o
                     DEPENDS ${name}_object $<TARGET_OBJECTS:${name}_object> COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# For whatever has AddressSanitizer, twins and shared libraries included.
add_optional_object(repeats repeats/repeats.c)
# For a harness with a mutator of its own.
add_optional_object(mutator mutator/server.c)
# All that a shared library needs.
add_optional_object(recorders comparisons.c system.c)
target_compile_definitions(recorders_object PRIVATE _GNU_SOURCE)

add_custom_target(runtime ALL DEPENDS ${ADARARE_LIB_DIR}/runtime.o ${ADARARE_LIB_DIR}/repeats.o
                                      ${ADARARE_LIB_DIR}/mutator.o ${ADARARE_LIB_DIR}/recorders.o)
