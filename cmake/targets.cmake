# Targets take their sources from folders, so that adding a file needs no change here.
include(CheckLinkerFlag)

# arche_join_sources(TARGET FOLDER SOURCE...) compiles the sources in FOLDER as one, and those under each folder in it
# likewise. Most of a file's time goes on the headers that they share, and the optimiser sees across them. The `Dev`
# build keeps them apart, so that an edit is quick to compile.
function(arche_join_sources target folder)
  if(CMAKE_BUILD_TYPE STREQUAL "Dev" AND NOT ARCHE_SANITIZE)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}" OUTPUT_VARIABLE inner)
    string(REGEX MATCH "^[^/]+/" group "${inner}")
    string(MAKE_C_IDENTIFIER "${group}sources" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

# arche_library(NAME FOLDER [EXCEPT SUBFOLDER] [USES LIBRARY...]): a static library of every .cpp under FOLDER, but for
# main.cpp and a subfolder that is a library of its own.
function(arche_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" EXCEPT USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "/${folder}/${arg_EXCEPT}/")
  endif()
  if(sources)
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(${name} PUBLIC arche_options ${arg_USES})
    arche_join_sources(${name} ${folder} ${sources})
  else()
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE arche_options ${arg_USES})
  endif()
endfunction()

# arche_executable(NAME [USES LIBRARY...]): an installed program, from the main.cpp of the calling folder.
function(arche_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB main CONFIGURE_DEPENDS main.cpp)
  if(NOT main)
    return()
  endif()
  add_executable(${name} ${main})
  target_link_libraries(${name} PRIVATE ${arg_USES})
  target_compile_definitions(${name} PRIVATE ARCHE_VERSION="${ARCHE_VERSION}")
  install(TARGETS ${name})

  # With its own C++ runtime, the program can be copied to a machine that has an older one.
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" ARCHE_HAS_STATIC_RUNTIME)
  if(ARCHE_HAS_STATIC_RUNTIME AND NOT ARCHE_SANITIZE AND NOT APPLE)
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()
