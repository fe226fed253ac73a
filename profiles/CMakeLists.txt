file(GLOB profiles CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.env)
foreach(profile IN LISTS profiles)
  configure_file(${profile} ${ADARARE_SHARE_DIR}/profiles/${profile} COPYONLY)
endforeach()
