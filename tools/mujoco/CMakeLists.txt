# archec carries the bridge, and `archec gen` writes it out.
file(GLOB bridge CONFIGURE_DEPENDS *.py)
add_library(arche_mujoco STATIC EXCLUDE_FROM_ALL)
target_link_libraries(arche_mujoco PRIVATE arche_options)
arche_embed(arche_mujoco mujocoBridgeFiles ${bridge})
target_link_libraries(arche_cli PRIVATE arche_mujoco)
