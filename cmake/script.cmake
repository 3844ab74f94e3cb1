# TypeScript bodies: arche_script, which a run uses, and arche_translator, which the compiler uses. Natively both bring
# QuickJS; under Emscripten, wasm/ supplies the host.
find_program(ARCHE_NODE node REQUIRED)

# arche_bundle_script(NAME FOLDER [PREFIX]) bundles FOLDER/index.ts as NAME.js, an expression after PREFIX.
function(arche_bundle_script name folder)
  set(folder "${PROJECT_SOURCE_DIR}/${folder}")
  set(bundler "${PROJECT_SOURCE_DIR}/tools/dev/script/bundle.mjs")
  set(output "${PROJECT_BINARY_DIR}/${name}.js")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.ts")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${ARCHE_NODE}" "${bundler}" "${folder}/index.ts" "${output}" ${ARGN}
    DEPENDS "${bundler}" "${PROJECT_SOURCE_DIR}/package-lock.json" ${sources}
    COMMENT "Bundling the script ${name}"
    VERBATIM)
endfunction()

add_library(arche_script STATIC EXCLUDE_FROM_ALL engine/script/memory.cpp)
target_link_libraries(arche_script PUBLIC arche_base)

add_library(arche_translator STATIC EXCLUDE_FROM_ALL engine/script/prelude.cpp)
target_link_libraries(arche_translator PUBLIC arche_script)
arche_bundle_script(prelude engine/script/prelude)
arche_embed(arche_translator preludeFiles "${PROJECT_BINARY_DIR}/prelude.js")

if(EMSCRIPTEN)
  return()
endif()

arche_bundle_script(translator engine/script/translator)
arche_embed(arche_translator translatorFiles "${PROJECT_BINARY_DIR}/translator.js")
target_sources(arche_translator PRIVATE engine/script/native/quickjs_translator.cpp)

# The native library is given the `**` of the page's QuickJS, in place of the C library's `pow`.
set(quickjs "${PROJECT_BINARY_DIR}/libquickjs.a")
set(symbol_prefix "$<$<PLATFORM_ID:Darwin>:_>")
if(NOT CMAKE_OBJCOPY)
  message(FATAL_ERROR "The build needs objcopy. Install binutils, or LLVM's llvm-objcopy.")
endif()
add_custom_command(
  OUTPUT "${quickjs}"
  COMMAND "${CMAKE_OBJCOPY}" --redefine-sym "${symbol_prefix}pow=${symbol_prefix}arche_quickjs_pow"
    "${ARCHE_TOOLCHAIN}/lib/quickjs/libquickjs.a" "${quickjs}"
  COMMENT "Giving QuickJS the page's pow"
  VERBATIM)
add_custom_target(arche_quickjs_library DEPENDS "${quickjs}")
add_library(arche_quickjs INTERFACE)
add_dependencies(arche_quickjs arche_quickjs_library)
target_link_libraries(arche_quickjs INTERFACE
  arche_headers "${quickjs}" arche_musl_maths Threads::Threads ${CMAKE_DL_LIBS})

target_sources(arche_script PRIVATE engine/script/native/arena.cpp engine/script/native/quickjs_host.cpp)
target_link_libraries(arche_script PUBLIC arche_quickjs)
