// A run's share of a script host. Copies of a run take turns in one host: whichever is about to run puts its image in,
// after taking out that of the one before. So a Run stays a value, with TypeScript bodies suspended in it.
#pragma once

#include <memory>
#include <string>

#include "engine/script/host.h"

namespace arche {

struct SharedHost;

std::shared_ptr<SharedHost> shareHost(std::unique_ptr<ScriptHost> host);
// Each build links its own: native/quickjs_host.cpp gives one that no other run uses, and wasm/script_host.cpp has
// just one.
std::shared_ptr<SharedHost> findScriptHost();

class ScriptMemory {
 public:
  ScriptMemory();
  ScriptMemory(const ScriptMemory& other);
  ScriptMemory(ScriptMemory&& other) noexcept;
  ScriptMemory& operator=(ScriptMemory other) noexcept;
  ~ScriptMemory();

  [[nodiscard]] std::size_t bytes() const;

  // Keeps the host for one memory, whatever other threads do, for as long as it lives.
  class Turn {
   public:
    // `source` is evaluated on the memory's first turn.
    Turn(ScriptMemory& memory, const std::string& source);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    [[nodiscard]] ScriptHost& host() const;

   private:
    SharedHost* shared_;
  };

  // What is saved and restored when the host switches from one memory to another.
  struct Context;

 private:
  std::unique_ptr<Context> context_;  // null until a script first runs
};

}  // namespace arche
