find_path(ADARARE_DYGRAPHS_DIR dygraph.min.js PATHS /usr/share/javascript/dygraphs
          DOC "The folder with dygraph.min.js and dygraph.min.css")
find_file(ADARARE_DYGRAPHS_LICENCE NAMES LICENSE.txt copyright NO_DEFAULT_PATH
          PATHS ${ADARARE_DYGRAPHS_DIR} ${ADARARE_DYGRAPHS_DIR}/.. /usr/share/doc/libjs-dygraphs
          DOC "The licence of dygraphs, which every page carries")
if(NOT ADARARE_DYGRAPHS_DIR OR NOT ADARARE_DYGRAPHS_LICENCE)
  message(FATAL_ERROR "The report needs dygraphs and its licence. Install libjs-dygraphs, or set "
                      "ADARARE_DYGRAPHS_DIR and ADARARE_DYGRAPHS_LICENCE.")
endif()

# In the order in which they are loaded.
set(scripts elements.js tables.js charts.js overview.js schedule.js models.js bugs.js source.js
            code.js main.js)
list(JOIN scripts "," script_list)
file(GLOB page_files CONFIGURE_DEPENDS page/*)
set(template ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
add_custom_command(
  OUTPUT ${template}
  COMMAND ${CMAKE_COMMAND} -DDYGRAPHS=${ADARARE_DYGRAPHS_DIR} -DLICENCE=${ADARARE_DYGRAPHS_LICENCE}
          -DSCRIPTS=${script_list} -DOUTPUT=${template}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS embed_page.cmake ${page_files} ${ADARARE_DYGRAPHS_DIR}/dygraph.min.js
  VERBATIM)
set_source_files_properties(${template} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(adarare_report STATIC ${sources} ${template})
target_link_libraries(adarare_report PUBLIC adarare_binary adarare_coverage adarare_status adarare_triage)
