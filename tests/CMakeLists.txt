file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)

add_executable(arche_tests EXCLUDE_FROM_ALL ${tests} ${support})
arche_join_sources(arche_tests tests ${tests} ${support})
target_link_libraries(arche_tests PRIVATE arche_cli arche_gtest)
target_compile_definitions(arche_tests PRIVATE ARCHE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Test bodies take longer to optimise than to run.
target_compile_options(arche_tests PRIVATE -O0)

add_subdirectory(webots)
