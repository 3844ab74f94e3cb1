# Reading FMUs. Natively arche_fmi brings the libraries for zip and XML; under Emscripten, wasm/ supplies them.
if(EMSCRIPTEN)
  arche_library(arche_fmi engine/fmi EXCEPT native USES arche_base)
  return()
endif()

arche_use_headers(archive.h archive_entry.h expat.h expat_config.h expat_external.h FMI2 FMI3)
set(archives archive expat bz2 crypto lzma z zstd)
list(TRANSFORM archives REPLACE ".+" "${ARCHE_TOOLCHAIN}/lib/lib\\0.a")
arche_library(arche_fmi engine/fmi USES arche_base ${archives} Threads::Threads ${CMAKE_DL_LIBS})
# libarchive's other formats would need further libraries, unless their code is dropped.
target_link_options(arche_fmi INTERFACE "LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip,--gc-sections>")
