# What the tests run arche-webots against. This build folder is a WEBOTS_HOME. Both are part of every native build, so
# that `npx vitest` finds them.
add_library(arche_webots_stand_in MODULE stand_in/controller.cpp)
set_target_properties(arche_webots_stand_in PROPERTIES CXX_VISIBILITY_PRESET default OUTPUT_NAME Controller SUFFIX "${CMAKE_SHARED_LIBRARY_SUFFIX}"
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/$<$<PLATFORM_ID:Darwin>:Contents/>lib/controller")

add_executable(bus_peer bus_peer.cpp)
set_target_properties(bus_peer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(bus_peer PRIVATE arche_zenoh)

foreach(target IN ITEMS arche_webots_stand_in bus_peer)
  target_link_libraries(${target} PRIVATE arche_options)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
