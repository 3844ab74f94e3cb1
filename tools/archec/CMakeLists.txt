# Everything but main.cpp is a library, so that tests can link it.
arche_library(arche_cli tools/archec USES arche_host arche_store)

# wasm/CMakeLists.txt links the archec of the npm package.
if(EMSCRIPTEN)
  return()
endif()

target_link_libraries(arche_cli PUBLIC Threads::Threads)
arche_executable(archec USES arche_cli)
install(FILES "${PROJECT_BINARY_DIR}/embedded/NOTICES" DESTINATION share/doc/arche-sim OPTIONAL)
