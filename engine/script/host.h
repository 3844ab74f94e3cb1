// A JavaScript engine with nothing around it: QuickJS, linked in natively and a WebAssembly module of its own in the
// page. Everything that it holds is in one block of memory, so a copy of that block is a snapshot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>

namespace arche {

using ScriptValue = std::variant<double, std::string>;

// The one way out of a script.
struct ScriptRequest {
  double kind = 0;
  double first = 0;
  double second = 0;
  ScriptValue value;
};

// web/src/script/host.ts has the same numbers.
enum class ScriptVerdict : std::uint8_t {
  GoOn,
  Interrupt,  // throws past every `catch` of the running code, though an `await` can still catch it
  Halt,       // likewise, and no function can run again until `enter` returns
};

// These are called from C and from JavaScript, so they must not throw.
class ScriptServices {
 public:
  virtual ~ScriptServices() = default;
  // With no answer, the script's call throws.
  virtual std::optional<ScriptValue> answer(const ScriptRequest& request) = 0;
  // Called once in 10,000 branches and calls, in every build alike.
  virtual ScriptVerdict poll() = 0;
};

class ScriptImage {
 public:
  virtual ~ScriptImage() = default;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

class ScriptHost {
 public:
  static constexpr std::size_t kMemoryBytes = 64U << 20U;
  // What a stack trace calls the source.
  static constexpr const char* kSourceName = "model";
  static constexpr std::size_t kSharedNumbers = 64;

  virtual ~ScriptHost() = default;

  // Forgets everything, and evaluates `source` to a function. That is given `request(kind, first, second, number,
  // text?)` `drain()`, which runs the pending promise jobs, and an ArrayBuffer of the shared numbers; it returns the
  // function that `enter` calls. Throws a Refusal when this fails.
  virtual void start(const std::string& source) = 0;
  // Gives the stack trace of what the function threw, if it did. A request may enter again.
  virtual std::optional<std::string> enter(ScriptServices& services, double action, double first, double second) = 0;
  // The first of the shared numbers.
  virtual void putNumbers(std::span<const double> numbers) = 0;
  virtual void getNumbers(std::span<double> numbers) = 0;
  // Whether more has been kept than there is room for, since this was last asked.
  virtual bool ranOutOfMemory() = 0;
  virtual void collectGarbage() = 0;

  // Only between calls of `enter`. An image fits only the host that made it.
  virtual std::shared_ptr<const ScriptImage> save() = 0;
  virtual void load(const ScriptImage& image) = 0;
  // About what an image would take.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

}  // namespace arche
