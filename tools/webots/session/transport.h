// One Zenoh session, set up as Phoxal's are. It keeps zenoh-c's headers from the rest of the code.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "tools/webots/session/wire.h"

namespace arche::phoxal {

class SessionError : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t { NoExecution, MultipleExecutions, InvalidName, Bus, WorldTimeTaken, StaleStep };

  SessionError(Kind kind, const std::string& text) : std::runtime_error(text), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

enum class Severity : std::uint8_t { Trace, Debug, Info, Warn, Error };

// Hands Zenoh's own log to `write`, from any thread. Only the first call in a process counts.
void forwardTransportLog(Severity lowest, void (*write)(Severity severity, std::string_view text));

// Failures are SessionErrors. Callbacks come from Zenoh's threads, and must not throw.
class Transport {
 public:
  struct Message {
    std::string_view key;
    std::string_view payload;
    std::optional<std::string_view> attachment;
    std::string_view encoding = kEncoding;
  };
  enum class WhenCongested : bool { Drop, Block };
  // The subscription ends with the last copy.
  using Subscription = std::shared_ptr<void>;

  // The routers that answer at once.
  static std::vector<Id> routersAt(const std::string& endpoint);

  // With no endpoint, nothing outside this process can reach the session.
  Transport(const Id& id, const std::optional<std::string>& endpoint);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  [[nodiscard]] std::vector<Id> routers() const;
  void put(const Message& message, WhenCongested congested = WhenCongested::Drop);
  // Waits, for a lease at most, until the router has read all that was put. It also ends when the router is lost.
  [[nodiscard]] bool flush();
  [[nodiscard]] Subscription subscribe(const std::string& keys, std::function<void(const Message&)> receive);

  // Liveliness. Holding a token that is already held does nothing; a watcher first hears of those that exist.
  void holdToken(const std::string& key);
  [[nodiscard]] Subscription watchTokens(const std::string& keys,
                                         std::function<void(std::string_view key, bool isAlive)> notice);

  // Each does all that it can, and gives what went wrong.
  std::vector<std::string> dropTokens();
  std::vector<std::string> close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace arche::phoxal
