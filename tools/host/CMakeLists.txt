# What the shipped programs share: the engine touches no file, terminal or process, so those are here.
arche_library(arche_host tools/host USES arche_drive arche_views)

# `npm run build` fills this folder with the notices and the page. page/ is compiled apart from the rest, so a program
# that writes no page links none of it.
file(GLOB embedded CONFIGURE_DEPENDS "${PROJECT_BINARY_DIR}/embedded/*")
arche_embed(arche_host archecFiles ${embedded})

# Under Node, signals reach the program through JavaScript: see wasm/archec/process.cpp.
if(EMSCRIPTEN)
  set_source_files_properties(signals.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
