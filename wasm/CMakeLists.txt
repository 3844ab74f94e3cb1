# Four modules in build/wasm/bin, which share their objects. Each is a .wasm file and the .mjs that loads it.
#   arche_runtime  the engine alone, which the page carries
#   arche_compiler the compiler and the language services, which the playground runs in a worker
#   arche_library  both of those, behind the npm package's `load`
#   archec         the command line, on Node's files

# Emscripten compiles each system library at the first link that needs it, and its C library takes 40 seconds. The
# conda package ships one that differs only in keeping its assertions. The libraries go last and in Emscripten's own
# order, which decides what overrides what, and when each constructor runs.
if(EXISTS "${ARCHE_EMSCRIPTEN_ROOT}/cache/sysroot/lib/wasm32-emscripten/libc-debug.a")
  add_link_options(-nolibc)
  set(CMAKE_CXX_STANDARD_LIBRARIES "-lbulkmemory -lstubs -lnoexit -lc-debug -lmalloc")
endif()

# arche_objects(NAME PATTERN USES...): objects, since a linker leaves out the bindings in an archive.
function(arche_objects name pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN} embind)
  arche_join_sources(${name} wasm ${sources})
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
    -sALLOW_TABLE_GROWTH # Compiled bodies join the engine's own functions.
    -sSTACK_SIZE=${stack})
endfunction()

arche_objects(arche_engine_bindings *bindings.cpp arche_views)
arche_objects(arche_script_bindings script_*.cpp arche_script)
arche_objects(arche_mujoco_host mujoco_host.cpp arche_drive_core)
arche_objects(arche_translator_host translator_host.cpp arche_script)
set(translator "${PROJECT_BINARY_DIR}/translator.js")
arche_bundle_script(translator engine/script/translator "Module.loadTranslator = () => ")
target_sources(arche_translator_host PRIVATE "${translator}")
arche_objects(arche_fmi_host fmi_host.cpp arche_fmi)
set(fmu_reader "${PROJECT_BINARY_DIR}/fmu_reader.js")
arche_bundle_script(fmu_reader engine/fmi/script "Module.loadFmuReader = () => ")
target_sources(arche_fmi_host PRIVATE "${fmu_reader}")
arche_objects(arche_compiler_bindings compiler/*.cpp arche_host)
arche_objects(arche_batch_bindings library/*.cpp arche_host)
arche_objects(arche_node_main archec/*.cpp arche_cli)
target_sources(arche_node_main PRIVATE ../tools/archec/main.cpp)
target_compile_definitions(arche_node_main PRIVATE ARCHE_VERSION="${ARCHE_VERSION}")

arche_module(arche_runtime web,node 1MB arche_engine_bindings arche_script_bindings arche_mujoco_host)
target_link_options(arche_runtime PRIVATE --no-entry -sFILESYSTEM=0)

# The compiler recurses, so it has as much stack as a native process.
arche_module(arche_compiler web 8MB arche_translator_host arche_fmi_host arche_compiler_bindings)
target_link_options(arche_compiler PRIVATE --no-entry -sFILESYSTEM=0)

arche_module(arche_library web 8MB
  arche_engine_bindings arche_script_bindings arche_mujoco_host arche_translator_host arche_fmi_host
  arche_compiler_bindings arche_batch_bindings)
target_link_options(arche_library PRIVATE --no-entry -sFILESYSTEM=0)

arche_module(archec node 8MB arche_script_bindings arche_mujoco_host arche_translator_host arche_fmi_host arche_node_main)
target_link_options(archec PRIVATE -sNODERAWFS -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=callMain,ENV,FS,PATH)

# Emscripten's optimiser of scripts cannot read these two, so the playground's worker brings its own.
foreach(module IN ITEMS arche_library archec)
  target_link_options(${module} PRIVATE "--pre-js=${translator}" "--pre-js=${fmu_reader}")
  set_target_properties(${module} PROPERTIES LINK_DEPENDS "${translator};${fmu_reader}")
endforeach()

if(CMAKE_BUILD_TYPE STREQUAL "Release")
  # The page has a budget of bytes, so cmake/options.cmake makes all code as small as it can be, and the kernel asks for
  # -O3 in the top CMakeLists.txt. These lie between: they run for each event or sample, and not for each instruction.
  target_compile_options(arche_script PRIVATE -O2)
  foreach(target IN ITEMS arche_fmt arche_base arche_program arche_drive_core arche_replay)
    target_compile_options(${target} PRIVATE -Os)
  endforeach()
  # These run once, or once for each fault or frame, though their folders are made for speed.
  set(seldom_run
    program/entry_points program/fault program/input program/machine_tables program/measures program/names
    program/plan_expression program/stored_form program/saved_inputs program/tuning program/unsimulated
    vm/slot_use vm/network/compiled_steps run/reaction_lowering run/executable run/invariants run/state_hash run/network/network_map run/network/statistics
    run/platform/faults run/platform/platform_map run/platform/summary
    drive/core/case_json drive/core/mujoco_plant
    replay/causes/explanation replay/causes/narrator replay/causes/steps replay/comparison replay/condition_parser
    replay/page_setup replay/schedule replay/workbench)
  list(TRANSFORM seldom_run REPLACE ".+" "${PROJECT_SOURCE_DIR}/engine/\\0.cpp")
  set(seldom_run_folders program/verifier vm/codegen vm/back_ends/wasm)
  list(TRANSFORM seldom_run_folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/engine/\\0/*.cpp")
  file(GLOB in_folders CONFIGURE_DEPENDS ${seldom_run_folders})
  set_source_files_properties(${seldom_run} ${in_folders} DIRECTORY "${PROJECT_SOURCE_DIR}" PROPERTIES COMPILE_OPTIONS -Oz)
  # Binaryen would copy every function into its only caller, where it no longer compresses with its like.
  target_link_options(arche_runtime PRIVATE -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=40)
  # Above -O1 a link runs Binaryen over the whole module, which takes far longer than the link itself.
  target_link_options(arche_library PRIVATE -O1)
  target_link_options(archec PRIVATE -O1)
endif()
