file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp run/model_runs.cpp)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)

add_library(arche_test_support STATIC EXCLUDE_FROM_ALL ${support} fuzz/tampering.cpp fuzz/targets.cpp)
arche_join_sources(arche_test_support tests/support ${support})
target_link_libraries(arche_test_support PUBLIC arche_cli arche_views arche_views arche_webots_host)
target_compile_definitions(arche_test_support PUBLIC ARCHE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(arche_tests EXCLUDE_FROM_ALL ${tests})
arche_join_sources(arche_tests tests ${tests})
target_link_libraries(arche_tests PRIVATE arche_test_support arche_gtest)

# Test code takes longer to optimise than to run.
target_compile_options(arche_test_support PUBLIC -O0)

if(ARCHE_FUZZ)
  add_executable(arche_fuzz fuzz/main.cpp fuzz/mutator.cpp)
  target_link_libraries(arche_fuzz PRIVATE arche_test_support -fsanitize=fuzzer)
  set_source_files_properties(fuzz/mutator.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
endif()

add_subdirectory(fmi)
add_subdirectory(webots)
