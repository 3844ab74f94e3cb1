# `archec store site`. Its pages carry their styles and scripts inside them, so the library carries assets/.
arche_library(arche_store tools/store USES arche_pages)

file(GLOB assets CONFIGURE_DEPENDS assets/*)
arche_embed(arche_store storeFiles ${assets} "${PROJECT_SOURCE_DIR}/player/src/styles/theme.css")
