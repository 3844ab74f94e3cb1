// The JavaScript that TypeScript bodies stand on. The build bundles it from prelude/ and embeds it, so that the
// compiler needs no file beside it.
#include <span>

#include "engine/base/embedded_file.h"
#include "engine/script/translator.h"

namespace arche {

std::span<const EmbeddedFile> preludeFiles();

std::string_view scriptPrelude() { return preludeFiles().front().content; }

}  // namespace arche
