foreach(major IN LISTS ADARARE_LLVM_FOUND)
  set(driver points_to_driver_llvm${major})
  add_executable(${driver} driver/main.cpp driver/watch.cpp)
  target_compile_options(${driver} PRIVATE -O0 -fno-rtti)
  # Clang cannot parse the JSON.h of LLVM 14 as C++20.
  set_target_properties(${driver} PROPERTIES CXX_STANDARD 17)
  target_link_libraries(${driver} PRIVATE points_to_llvm${major} library_llvm${major})
endforeach()
