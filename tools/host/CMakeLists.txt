# What the shipped programs share: the engine touches no file, terminal or process, so those are here.
arche_library(arche_host tools/host EXCEPT page USES arche_drive arche_views arche_language)

# `npm run build` fills this folder with the notices and the pages. They are a library of their own, since the playground
# holds a program that uses the rest.
arche_library(arche_pages tools/host/page USES arche_host)
file(GLOB embedded CONFIGURE_DEPENDS "${PROJECT_BINARY_DIR}/embedded/*")
arche_embed(arche_pages archecFiles ${embedded})

# Under Node, signals reach the program through JavaScript: see wasm/archec/process.cpp.
if(EMSCRIPTEN)
  set_source_files_properties(signals.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
