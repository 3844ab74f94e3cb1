set(ARCHE_BUS_LIBRARIES "" CACHE PATH "The conda environment made from tools/dev/setup/environments/webots.txt")
set(zenoh "${ARCHE_BUS_LIBRARIES}/lib/libzenohc${CMAKE_SHARED_LIBRARY_SUFFIX}")
if(NOT EXISTS "${zenoh}")
  message(FATAL_ERROR "ARCHE_BUS_LIBRARIES holds no zenoh-c. Run `npm run build`, which installs it and calls CMake.")
endif()

add_library(arche_zenoh INTERFACE)
target_include_directories(arche_zenoh SYSTEM INTERFACE "${ARCHE_BUS_LIBRARIES}/include")
target_link_libraries(arche_zenoh INTERFACE "${zenoh}" Threads::Threads)

# The session uses nothing of the engine or of Webots, so that another world's adapter can take it alone.
arche_library(arche_session tools/webots/session)
target_link_libraries(arche_session PRIVATE arche_zenoh)
target_compile_definitions(arche_session PRIVATE MSGPACK_NO_BOOST)

arche_library(arche_webots_robot tools/webots/robot USES arche_host ${CMAKE_DL_LIBS})
arche_library(arche_webots_host tools/webots/host USES arche_webots_robot arche_session)
arche_library(arche_webots_model tools/webots/model USES arche_webots_robot)

arche_executable(arche-webots USES arche_webots_host arche_webots_model)
target_sources(arche-webots PRIVATE options.cpp)

# conda-forge has zenoh-c as a shared library only. It is installed in a folder of the project's own, and is also
# looked for beside the program, for a copy in a Webots project's controllers/.
set(origin "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
set_target_properties(arche-webots PROPERTIES INSTALL_RPATH "${origin}/../lib/arche-sim;${origin}")
install(FILES "${zenoh}" DESTINATION lib/arche-sim)
foreach(package IN ITEMS libzenohc msgpack-cxx)
  install(DIRECTORY "${ARCHE_BUS_LIBRARIES}/licences/${package}" DESTINATION share/doc/arche-sim)
endforeach()
