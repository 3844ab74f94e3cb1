# Three modules in build/wasm/bin, which share their objects. Each is a .wasm file and the .mjs that loads it.
#   arche_runtime  the engine alone, which the page carries
#   arche_library  the engine and the compiler, behind the npm package's `load`
#   archec         the command line, on Node's files

# arche_objects(NAME PATTERN USES...): objects, since a linker leaves out the bindings in an archive.
function(arche_objects name pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN} embind)
endfunction()

# arche_module(NAME ENVIRONMENT STACK_SIZE OBJECTS...)
function(arche_module name environment stack)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES SUFFIX .mjs)
  target_link_options(${name} PRIVATE
    -sMODULARIZE -sEXPORT_ES6 -sEXPORT_NAME=createRuntime
    -sENVIRONMENT=${environment}
    -sDYNAMIC_EXECUTION=0 # No eval, so that it runs under a strict content security policy.
    -sWASM_BIGINT
    -sALLOW_MEMORY_GROWTH
    -sSTACK_SIZE=${stack})
endfunction()

arche_objects(arche_engine_bindings *bindings.cpp arche_views)
arche_objects(arche_script_bindings script_*.cpp arche_script)
arche_objects(arche_translator_host compiler/*.cpp arche_script)
set(translator "${PROJECT_BINARY_DIR}/translator.js")
arche_bundle_script(translator "Module.loadTranslator = () => ")
target_sources(arche_translator_host PRIVATE "${translator}")
target_link_options(arche_translator_host INTERFACE "--pre-js=${translator}")
set_target_properties(arche_translator_host PROPERTIES INTERFACE_LINK_DEPENDS "${translator}")
arche_objects(arche_compiler_bindings library/*.cpp arche_host)
arche_objects(arche_node_main "archec/*.cpp;../tools/archec/main.cpp" arche_cli)
target_compile_definitions(arche_node_main PRIVATE ARCHE_VERSION="${ARCHE_VERSION}")

arche_module(arche_runtime web,node 1MB arche_engine_bindings arche_script_bindings)
target_link_options(arche_runtime PRIVATE --no-entry -sFILESYSTEM=0)

# The compiler recurses, so it has as much stack as a native process.
arche_module(arche_library web 8MB
  arche_engine_bindings arche_script_bindings arche_translator_host arche_compiler_bindings)
target_link_options(arche_library PRIVATE --no-entry -sFILESYSTEM=0)

arche_module(archec node 8MB arche_script_bindings arche_translator_host arche_node_main)
target_link_options(archec PRIVATE -sNODERAWFS -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=callMain,ENV,FS,PATH)

# What runs once, or once a frame, is built small: the page has a budget of bytes.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  file(GLOB cold CONFIGURE_DEPENDS ../engine/replay/page_setup.cpp
    ../engine/replay/condition*.cpp ../engine/replay/error_log.cpp ../engine/replay/pauser.cpp)
  set_source_files_properties(${cold} TARGET_DIRECTORY arche_replay PROPERTIES COMPILE_OPTIONS -Oz)
  target_compile_options(arche_base PRIVATE -Os)
  target_compile_options(arche_program PRIVATE -Os)
  target_compile_options(arche_numerics PRIVATE -O3)
  foreach(target IN ITEMS arche_views arche_syntax arche_compile arche_translator arche_drive arche_host arche_store arche_cli
      arche_engine_bindings arche_script_bindings arche_translator_host arche_compiler_bindings arche_node_main)
    target_compile_options(${target} PRIVATE -Oz)
  endforeach()
  # Above -O1 a link runs Binaryen over the whole module, which takes far longer than the link itself.
  target_link_options(arche_library PRIVATE -O1)
  target_link_options(archec PRIVATE -O1)
endif()
