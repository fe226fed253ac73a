# Joins page/ and the chart library into the two strings that page_template.h declares.
# Usage: cmake -DDYGRAPHS=FOLDER -DLICENCE=FILE -DSCRIPTS=A,B -DOUTPUT=FILE -P embed_page.cmake

set(folder ${CMAKE_CURRENT_LIST_DIR}/page)

file(READ ${DYGRAPHS}/dygraph.min.js library_script)
file(READ ${DYGRAPHS}/dygraph.min.css library_style)
# A browser's debugger would try to fetch the source maps.
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" library_script "${library_script}")
string(REGEX REPLACE "/\\*# sourceMappingURL=[^\n]*" "" library_style "${library_style}")

file(READ ${LICENCE} library_licence)
string(REPLACE "&" "&amp;" library_licence "${library_licence}")
string(REPLACE "<" "&lt;" library_licence "${library_licence}")

file(READ ${folder}/style.css style)
string(REPLACE "," ";" SCRIPTS "${SCRIPTS}")
foreach(name IN LISTS SCRIPTS)
  file(READ ${folder}/${name} text)
  string(APPEND script "${text}\n")
endforeach()

set(data [[)page";
const std::string_view kPageTail = R"page(]])
file(READ ${folder}/page.html page)
string(CONFIGURE "${page}" page @ONLY)

file(WRITE ${OUTPUT} "#include \"tools/results/report/page_template.h\"
namespace adarare::report {
const std::string_view kPageHead = R\"page(${page})page\";
}
")
