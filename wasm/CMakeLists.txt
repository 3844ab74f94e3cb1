# The runtime-only module that the page carries: build/wasm/bin/arche_runtime.mjs and arche_runtime.wasm.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT sources)
  return()
endif()

add_executable(arche_runtime ${sources})
target_link_libraries(arche_runtime PRIVATE arche_replay embind)
set_target_properties(arche_runtime PROPERTIES SUFFIX .mjs)
target_link_options(arche_runtime PRIVATE
  --no-entry
  -sMODULARIZE -sEXPORT_ES6 -sEXPORT_NAME=createRuntime
  -sENVIRONMENT=web,node
  -sDYNAMIC_EXECUTION=0 # No eval, so that it runs under a strict content security policy.
  -sFILESYSTEM=0
  -sWASM_BIGINT
  -sALLOW_MEMORY_GROWTH
  -sSTACK_SIZE=1MB)
