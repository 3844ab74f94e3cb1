# The runtime-only module that the page carries: build/wasm/bin/arche_runtime.mjs and arche_runtime.wasm.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT sources)
  return()
endif()

add_executable(arche_runtime ${sources})
target_link_libraries(arche_runtime PRIVATE arche_replay embind)

# What runs once, or once a frame, is built small: the page has a budget of bytes.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  file(GLOB cold CONFIGURE_DEPENDS ../engine/replay/view/*.cpp ../engine/replay/setup.cpp ../engine/run/input.cpp)
  set_source_files_properties(${cold} TARGET_DIRECTORY arche_replay PROPERTIES COMPILE_OPTIONS -Oz)
  target_compile_options(arche_program PRIVATE -Os)
  target_compile_options(arche_runtime PRIVATE -Oz)
endif()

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
