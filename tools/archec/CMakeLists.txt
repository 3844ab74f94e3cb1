# Everything but main.cpp is a library, so that tests can link it.
arche_library(arche_cli tools/archec USES arche_pages arche_store)

# wasm/CMakeLists.txt links the archec of the npm package, whose server is Node's, and which has MuJoCo but no FMUs.
if(EMSCRIPTEN)
  set_source_files_properties(native_fmus.cpp own_mujoco.cpp serving/page_server.cpp PROPERTIES HEADER_FILE_ONLY ON)
  return()
endif()

target_link_libraries(arche_cli PUBLIC Threads::Threads)
arche_executable(archec USES arche_cli)
install(FILES "${PROJECT_BINARY_DIR}/embedded/NOTICES" DESTINATION share/doc/arche-sim OPTIONAL)
