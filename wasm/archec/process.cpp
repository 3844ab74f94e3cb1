// What archec knows of its process under Node. web/package/archec/worker.ts gives the module its `nodeProcess`.
#include <emscripten/val.h>

#include "tools/host/console.h"

namespace {

const emscripten::val& nodeProcess() {
  static const emscripten::val kProcess = emscripten::val::module_property("nodeProcess");
  return kProcess;
}

}  // namespace

// Emscripten's own answer is always 42, and temporary files are named after it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the name is the C library's
extern "C" int __syscall_getpid() { return nodeProcess()["id"].as<int>(); }

namespace arche {

// Node has done both.
void guardStreams() {}

void catchSignals() { nodeProcess().call<void>("catchSignals"); }

bool wasInterrupted() { return nodeProcess().call<bool>("wasInterrupted"); }

void beginTemporary(const std::string& path) { nodeProcess().call<void>("noteTemporary", path, true); }

void endTemporary(const std::string& path) { nodeProcess().call<void>("noteTemporary", path, false); }

}  // namespace arche
