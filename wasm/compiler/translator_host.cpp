// The QuickJS in which the compiler translates TypeScript. A module has just one, so the translator takes turns in it
// with the runs.
#include "engine/program/basics.h"
#include "engine/script/memory.h"
#include "engine/script/native/quickjs_host.h"

namespace arche {
namespace {

class BorrowedHost final : public ScriptHost {
 public:
  void start(const std::string& source) override {
    source_ = source;
    memory_ = {};
  }

  std::optional<std::string> enter(ScriptServices& services, double action, double first, double second) override {
    const ScriptMemory::Turn lent = turn();
    try {
      return lent.host().enter(services, action, first, second);
    } catch (const Refusal& overflow) {
      return overflow.what();
    }
  }

  bool ranOutOfMemory() override { return turn().host().ranOutOfMemory(); }
  void collectGarbage() override { turn().host().collectGarbage(); }
  std::shared_ptr<const ScriptImage> save() override { return turn().host().save(); }
  void load(const ScriptImage& image) override { turn().host().load(image); }
  [[nodiscard]] std::size_t bytes() const override { return memory_.bytes(); }

 private:
  ScriptMemory::Turn turn() { return {memory_, source_}; }

  std::string source_;
  ScriptMemory memory_;
};

}  // namespace

// The stack is the one that web/src/script/host.ts allows.
std::unique_ptr<ScriptHost> makeQuickJsHost(std::size_t /*stackBytes*/) { return std::make_unique<BorrowedHost>(); }

}  // namespace arche
