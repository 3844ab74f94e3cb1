# Third-party C++ libraries, from the toolchain environment.
add_library(arche_headers INTERFACE)
target_include_directories(arche_headers SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/third_party")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/third_party")

# Makes the named files or folders of the environment's include/ visible. The rest stays hidden, because it holds
# headers such as iconv.h that would shadow the system's.
function(arche_use_headers)
  foreach(name IN LISTS ARGN)
    file(CREATE_LINK "${ARCHE_TOOLCHAIN}/include/${name}" "${PROJECT_BINARY_DIR}/third_party/${name}" SYMBOLIC)
  endforeach()
endfunction()

arche_use_headers(CLI fmt gmock gtest httplib.h nlohmann quickjs utf8 utf8.h xbyak)

# conda-forge has fmt as a shared library only, so its out-of-line part is compiled here, once.
add_library(arche_fmt STATIC cmake/fmt.cpp)
target_link_libraries(arche_fmt PUBLIC arche_headers)
target_compile_definitions(arche_fmt PUBLIC FMT_USE_LOCALE=0)

add_library(arche_dependencies INTERFACE)
target_link_libraries(arche_dependencies INTERFACE arche_headers arche_fmt)

if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)

  # Shared libraries, which only the test program links.
  add_library(arche_gtest INTERFACE)
  foreach(name IN ITEMS gmock_main gmock gtest)
    target_link_libraries(arche_gtest INTERFACE "${ARCHE_TOOLCHAIN}/lib/lib${name}${CMAKE_SHARED_LIBRARY_SUFFIX}")
  endforeach()
  target_link_libraries(arche_gtest INTERFACE arche_headers Threads::Threads)
endif()
