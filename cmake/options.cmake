# Language level, warnings and floating-point rules, for every target.
set(ARCHE_TOOLCHAIN "" CACHE PATH "The conda environment made from tools/dev/setup/environments/build.txt")
option(ARCHE_WERROR "Treat warnings as errors" OFF)
option(ARCHE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(ARCHE_FUZZ "Instrument for libFuzzer, which needs Clang" OFF)

file(GLOB ARCHE_EMSCRIPTEN_ROOT "${ARCHE_TOOLCHAIN}/lib/emscripten-*")
if(NOT ARCHE_EMSCRIPTEN_ROOT)
  message(FATAL_ERROR "ARCHE_TOOLCHAIN names no toolchain. Run `npm run build`, which installs one and calls CMake.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# -O3 takes much longer, and pays only in arche_numerics, arche_vm and arche_run, which ask for it.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# The `Dev` build type compiles quickly and keeps assertions, the standard library's included.
set(CMAKE_C_FLAGS_DEV "-O1 -g1")
set(CMAKE_CXX_FLAGS_DEV "-O1 -g1 -D_GLIBCXX_ASSERTIONS")

# A fused multiply-add rounds once where WebAssembly rounds twice, so the two builds would drift apart.
add_compile_options(-ffp-contract=off -fno-math-errno)

if(EMSCRIPTEN)
  # Nothing calls longjmp, and support for it is one more system library to compile.
  add_compile_options(-fwasm-exceptions -sSUPPORT_LONGJMP=0)
  add_link_options(-fwasm-exceptions -sSUPPORT_LONGJMP=0)
  # Small is the rule, so that a new folder cannot swell the page unnoticed. wasm/CMakeLists.txt has the exceptions.
  add_compile_options($<$<CONFIG:Release>:-Oz>)
endif()

if(NOT EMSCRIPTEN)
  # An exported FMU holds the engine as a shared library. With its symbols hidden, the code is as fast as a program's.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_C_VISIBILITY_PRESET hidden)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
endif()

if(ARCHE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  # Clang looks for a callee's type in the bytes before it. Before a model's machine code there may be no memory at all.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  add_link_options(${sanitizers})
endif()
if(ARCHE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
elseif(ARCHE_SANITIZE)
  # Optimising instrumented code takes GCC longer than it saves, except in the targets that CMakeLists.txt names.
  add_compile_options(-O0)
endif()

# What our own code is compiled with, as opposed to third-party sources.
add_library(arche_options INTERFACE)
target_include_directories(arche_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(arche_options INTERFACE
  -Wall -Wextra -Wshadow
  -Wno-missing-field-initializers # Designated initialisers leave out the fields that keep their defaults.
  $<$<BOOL:${ARCHE_WERROR}>:-Werror>)

# GCC 12 reports overlaps that cannot happen in `"text" + std::string` (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(arche_options INTERFACE -Wno-restrict)
endif()
