# Everything but main.cpp is a library, so that tests can link it.
arche_library(arche_cli tools/archec USES arche_drive arche_views)
file(GLOB store CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tools/store/*.cpp")
target_sources(arche_cli PRIVATE ${store})
arche_join_sources(arche_cli tools ${store})

# `npm run build` fills this folder with the notices and the page.
file(GLOB embedded CONFIGURE_DEPENDS "${PROJECT_BINARY_DIR}/embedded/*")
arche_embed(arche_cli archecFiles ${embedded})

file(GLOB store_assets CONFIGURE_DEPENDS ../store/assets/*)
arche_embed(arche_cli storeFiles ${store_assets} "${PROJECT_SOURCE_DIR}/player/src/styles/theme.css")

# wasm/CMakeLists.txt links the archec of the npm package, with other signals.
if(EMSCRIPTEN)
  set_source_files_properties(signals.cpp PROPERTIES HEADER_FILE_ONLY ON)
  return()
endif()

target_link_libraries(arche_cli PUBLIC Threads::Threads)
arche_executable(archec USES arche_cli)
install(FILES "${PROJECT_BINARY_DIR}/embedded/NOTICES" DESTINATION share/doc/arche-sim OPTIONAL)
