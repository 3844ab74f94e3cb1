# The binary of the FMUs that tests/fmi/stand-in.ts packs. It is part of every native build, so that `npx vitest` finds it.
add_library(arche_fmu_stand_in MODULE stand_in.cpp)
set_target_properties(arche_fmu_stand_in PROPERTIES OUTPUT_NAME stand_in PREFIX "" SUFFIX .so)
target_link_libraries(arche_fmu_stand_in PRIVATE arche_options arche_headers)
target_compile_options(arche_fmu_stand_in PRIVATE -O0)
