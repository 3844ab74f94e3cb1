// The server of `--serve` under Node. It runs in the main thread: see web/package/archec/server.ts.
#include "tools/archec/serving/page_server.h"

#include <emscripten/val.h>

namespace arche {
namespace {

emscripten::val nodeServer() { return emscripten::val::module_property("nodeServer"); }

}  // namespace

PageServer::PageServer(Index port) : port_(nodeServer().call<Index>("listen", port)) {
  if (port_ == 0) throw cannotListen(port);
}

PageServer::~PageServer() = default;

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the native one is not
void PageServer::publish(const std::string& path, const std::string& mediaType, const std::string& text) {
  nodeServer().call<void>("publish", path, mediaType, text);
}

void PageServer::wait(std::chrono::milliseconds time) {
  nodeServer().call<void>("wait", static_cast<int>(time.count()));
}

}  // namespace arche
