// The built-in MuJoCo. It is a WebAssembly module of its own, which web/mujoco/world.ts drives; that is given to this
// module as `world`, at any time before a run needs it.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "engine/drive/core/mujoco.h"

namespace arche {
namespace {

using emscripten::val;

// Such a view lasts only for the call that it is handed to.
val viewOf(std::span<const double> numbers) {
  return val(emscripten::typed_memory_view(numbers.size(), numbers.data()));
}

class WorldHost final : public Mujoco {
 public:
  MujocoOpening open(const std::string& request) override {
    if (world().isUndefined()) return {.remark = {"this page's MuJoCo is missing; keep mujoco.js with its site", true}};
    const val sizes = world().call<val>("open", request);
    const auto size = [&](int at) { return sizes[at].as<double>(); };
    MujocoOpening opening{{static_cast<Index>(size(0)), static_cast<Time>(size(1)), static_cast<Index>(size(2)),
                           static_cast<std::int64_t>(size(3))},
                          std::vector<double>(static_cast<std::size_t>(size(4))),
                          std::vector<double>(static_cast<std::size_t>(size(5)))};
    opening.remark = remarkOf(world().call<val>("start", size(0), viewOf(opening.state), viewOf(opening.controls)));
    return opening;
  }

  MujocoRemark advance(const MujocoPeriod& period, std::span<double> state, std::span<double> sensed) override {
    return remarkOf(world().call<val>("advance", period.rig, static_cast<double>(period.from), period.steps,
                                      viewOf(period.controls), period.pushes, viewOf(state), viewOf(sensed)));
  }

  std::string bodyFault(const std::string& body) override { return world().call<std::string>("bodyFault", body); }

 private:
  static val world() { return val::module_property("world"); }
  static MujocoRemark remarkOf(const val& said) {
    return said.isUndefined() ? MujocoRemark{}
                              : MujocoRemark{said["text"].as<std::string>(), said["isFailure"].isTrue()};
  }
};

}  // namespace

EMSCRIPTEN_BINDINGS(mujoco_host) {
  static WorldHost host;
  builtInMujoco() = &host;
}

}  // namespace arche
