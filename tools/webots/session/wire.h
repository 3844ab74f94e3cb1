// What travels on Phoxal's bus, as bytes. Nothing here touches the network.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace arche::phoxal {

constexpr std::string_view kEncoding = "phoxal/v0;codec=1";
constexpr std::size_t kLargestAttachment = 4096;
constexpr std::size_t kLargestMessage = 16U << 20U;

// An execution or a producer: 128 bits, which are also the id of its Zenoh session.
struct Id {
  std::array<std::uint8_t, 16> bytes{};  // least significant first

  static Id random();
  // Takes only what `text` gives for a valid id.
  static std::optional<Id> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  // Zenoh drops leading zeros from an id's text, so Phoxal allows none.
  [[nodiscard]] bool isValid() const { return bytes.back() >= 0x10; }
  auto operator<=>(const Id&) const = default;
};

// Whether this can name a participant, a component or a capability: `a-z`, `0-9`, `_` and `-`.
bool isIdentifier(std::string_view name);

struct Source {
  Id producer;
  std::optional<std::string> participant;  // none for an external client, such as a simulator
  std::optional<std::string> label;        // an external client's
};

// Nanoseconds of simulation time.
struct TimeWindow {
  std::uint64_t timeline = 0;
  std::uint64_t earliest = 0;
  std::uint64_t latest = 0;
};

struct Attachment {
  std::uint64_t sequence = 0;
  std::optional<std::uint64_t> streamPosition;
  std::optional<TimeWindow> producedAt;
  Source source;
};

struct MotorCommand {
  enum class Kind : std::uint8_t { Position, Velocity, Torque, Stop };

  Kind kind = Kind::Stop;
  float value = 0;
};

// As on the wire: `Velocity`.
std::string_view nameOf(MotorCommand::Kind kind);

class Undecodable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// These take any bytes at all, and throw an Undecodable that says what is wrong with them.
Attachment decodeAttachment(std::string_view bytes);
MotorCommand decodeMotorCommand(std::string_view bytes);

std::string encodeAttachment(const Attachment& attachment);

// Writes MessagePack. A map's keys and values follow it in turn.
class Packer {
 public:
  Packer& map(std::size_t entries);
  Packer& array(std::size_t items);
  Packer& text(std::string_view value);
  Packer& binary(std::string_view value);
  Packer& whole(std::uint64_t value);
  Packer& float32(float value);
  Packer& float64(double value);
  Packer& boolean(bool value);
  Packer& nil();

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  template <typename Write>
  Packer& with(Write write);

  std::string bytes_;
};

}  // namespace arche::phoxal
