file(GLOB descriptions CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.env)
foreach(description IN LISTS descriptions)
  configure_file(${description} ${ADARARE_SHARE_DIR}/engines/${description} COPYONLY)
endforeach()
