# Everything but main.cpp is a library, so that tests can link it.
arche_library(arche_cli tools/archec USES arche_cosim arche_replay Threads::Threads)

# `npm run build` fills this folder with the notices and the page.
file(GLOB embedded CONFIGURE_DEPENDS "${PROJECT_BINARY_DIR}/embedded/*")
arche_embed(arche_cli archecFiles ${embedded})

arche_executable(archec USES arche_cli)
install(FILES "${PROJECT_BINARY_DIR}/embedded/NOTICES" DESTINATION share/doc/arche-sim OPTIONAL)
