# arche_embed(TARGET FUNCTION FILE...) compiles files into TARGET. It defines
#   std::span<const arche::EmbeddedFile> arche::FUNCTION();
# which lists them in the order given, each under its file name. The caller declares it: see engine/std/library.cpp.
function(arche_embed target function)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/write_embedded.cmake")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DFILES=${ARGN}" "-DOUTPUT=${output}" -P "${script}"
    DEPENDS "${script}" ${ARGN}
    COMMENT "Embedding ${function}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
