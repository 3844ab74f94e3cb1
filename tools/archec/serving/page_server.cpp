// The native server, on cpp-httplib. wasm/archec/page_server.cpp takes this file's place in the npm package.
#include "tools/archec/serving/page_server.h"

#include <httplib.h>

#include <map>
#include <mutex>
#include <thread>

namespace arche {

struct PageServer::Listener {
  struct Document {
    std::string mediaType;
    std::string text;
  };

  void answer(const httplib::Request& request, httplib::Response& response) {
    const std::string host = request.get_header_value("Host");
    const std::string name = host.substr(0, host.find(':'));
    const std::scoped_lock held(mutex);
    const auto found = documents.find(request.path);
    response.set_header("Cache-Control", "no-store");
    response.set_header("X-Content-Type-Options", "nosniff");
    if (name != "127.0.0.1" && name != "localhost") {
      response.status = httplib::StatusCode::Forbidden_403;
    } else if (found == documents.end()) {
      response.status = httplib::StatusCode::NotFound_404;
    } else {
      response.set_content(found->second.text, found->second.mediaType);
    }
  }

  httplib::Server server;
  std::thread thread;
  std::mutex mutex;
  std::map<std::string, Document> documents;
};

PageServer::PageServer(Index port) : listener_(std::make_shared<Listener>()) {
  httplib::Server& server = listener_->server;
  // The library's own choice lets a second program listen on the same port, and take half of the requests.
  server.set_socket_options([](socket_t socket) {
    const int isOn = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &isOn, sizeof isOn);
  });
  server.set_payload_max_length(0);
  server.set_keep_alive_max_count(1);
  server.Get(".*", [this](const httplib::Request& request, httplib::Response& response) {
    listener_->answer(request, response);
  });

  constexpr const char* kLoopback = "127.0.0.1";
  const int bound = port == 0 ? server.bind_to_any_port(kLoopback) : static_cast<int>(port);
  if (bound <= 0 || (port != 0 && !server.bind_to_port(kLoopback, bound))) throw cannotListen(port);
  port_ = static_cast<Index>(bound);
  listener_->thread = std::thread([&server] { server.listen_after_bind(); });
  server.wait_until_ready();
}

PageServer::~PageServer() {
  listener_->server.stop();
  listener_->thread.join();
}

void PageServer::publish(const std::string& path, const std::string& mediaType, const std::string& text) {
  const std::scoped_lock held(listener_->mutex);
  listener_->documents[path] = {mediaType, text};
}

void PageServer::wait(std::chrono::milliseconds time) { std::this_thread::sleep_for(time); }

}  // namespace arche
