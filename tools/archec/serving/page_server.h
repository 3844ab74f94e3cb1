// A web server for this machine alone. It gives out only the texts that it is handed, and reads no file.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "engine/base/basics.h"

namespace arche {

class PageServer {
 public:
  // Listens on 127.0.0.1; with port 0, on any that is free. Throws a Refusal when it cannot.
  // A request is refused unless it asks for `127.0.0.1` or `localhost`, so another site cannot read the model by
  // pointing a name of its own at this machine.
  explicit PageServer(Index port);
  PageServer(const PageServer&) = delete;
  PageServer& operator=(const PageServer&) = delete;
  ~PageServer();

  [[nodiscard]] Index port() const { return port_; }
  void publish(const std::string& path, const std::string& mediaType, const std::string& text);
  // Requests are answered meanwhile, as at all times.
  static void wait(std::chrono::milliseconds time);

 private:
  struct Listener;

  // Only the native server has one, and a shared pointer can be destroyed without its type.
  std::shared_ptr<Listener> listener_;
  Index port_ = 0;
};

inline Refusal cannotListen(Index port) {
  return Refusal("cannot listen on port " + std::to_string(port) +
                 "; give another --port, or none for any that is free");
}

}  // namespace arche
