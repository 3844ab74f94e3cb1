# Configured by `npm run build`, once for each native variant and once under Emscripten. See docs/building.md.
cmake_minimum_required(VERSION 3.25)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
file(READ package.json package)
string(JSON ARCHE_VERSION GET "${package}" version)
project(arche-sim LANGUAGES C CXX)

include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/embed.cmake)
include(cmake/musl_maths.cmake)

arche_library(arche_maths engine/maths USES arche_musl_maths)
arche_library(arche_program engine/program USES arche_maths arche_dependencies)
include(cmake/script.cmake)
arche_library(arche_syntax engine/syntax USES arche_program)
arche_library(arche_std engine/std)
arche_library(arche_compile engine/compile USES arche_syntax arche_program arche_std arche_translator)
arche_library(arche_run engine/run USES arche_program arche_script)
arche_library(arche_replay engine/replay USES arche_run)
arche_library(arche_cosim engine/cosim USES arche_compile arche_run)

if(CMAKE_BUILD_TYPE STREQUAL "Release")
  # GCC would pack an event's fields into vectors and merge the tails of the VM's cases, and both cost time.
  target_compile_options(arche_run PRIVATE -O3 "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize;-fno-crossjumping>")
endif()

file(GLOB standard_library CONFIGURE_DEPENDS engine/std/*.arche)
arche_embed(arche_std standardLibraryFiles ${standard_library})

if(EMSCRIPTEN)
  add_subdirectory(tools/archec)
  add_subdirectory(tools/mujoco)
  add_subdirectory(wasm)
else()
  file(GLOB tool_projects CONFIGURE_DEPENDS tools/*/CMakeLists.txt)
  foreach(tool_project IN LISTS tool_projects)
    cmake_path(GET tool_project PARENT_PATH tool_folder)
    add_subdirectory("${tool_folder}")
  endforeach()
  add_subdirectory(tests)
endif()
