// Saving a host's memory is a large copy, so it is put off until another copy of the run needs the host. A run that is
// never copied never pays for it.
#include "engine/script/memory.h"

#include <mutex>
#include <utility>

namespace arche {

struct SharedHost {
  std::unique_ptr<ScriptHost> host;
  ScriptMemory::Context* current = nullptr;  // whose memory the host holds
  std::recursive_mutex mutex;
  // The source that it last started, and once that has come again, its memory just after the start.
  std::string source;
  std::shared_ptr<const ScriptImage> started;

  // The cases of a test plan and the seeds of a sweep all start the same.
  void start(const std::string& next) {
    const bool isAgain = next == source;
    if (isAgain && started) return host->load(*started);
    started = nullptr;
    source.clear();
    host->start(next);
    source = next;
    if (isAgain) started = host->save();
  }
};

struct ScriptMemory::Context {
  std::shared_ptr<SharedHost> shared;
  std::shared_ptr<const ScriptImage> image;  // null while the host holds something newer

  const std::shared_ptr<const ScriptImage>& savedImage() {
    if (!image) image = shared->host->save();
    return image;
  }
};

std::shared_ptr<SharedHost> shareHost(std::unique_ptr<ScriptHost> host) {
  auto shared = std::make_shared<SharedHost>();
  shared->host = std::move(host);
  return shared;
}

ScriptMemory::ScriptMemory() = default;
ScriptMemory::ScriptMemory(ScriptMemory&& other) noexcept = default;

ScriptMemory::ScriptMemory(const ScriptMemory& other) {
  if (!other.context_) return;
  const std::scoped_lock lock(other.context_->shared->mutex);
  context_ = std::make_unique<Context>(Context{other.context_->shared, other.context_->savedImage()});
}

ScriptMemory& ScriptMemory::operator=(ScriptMemory other) noexcept {
  std::swap(context_, other.context_);
  return *this;
}

ScriptMemory::~ScriptMemory() {
  if (!context_) return;
  SharedHost& shared = *context_->shared;
  const std::scoped_lock lock(shared.mutex);
  if (shared.current == context_.get()) shared.current = nullptr;
}

std::size_t ScriptMemory::bytes() const {
  if (!context_) return 0;
  const std::scoped_lock lock(context_->shared->mutex);
  return context_->image ? context_->image->bytes() : context_->shared->host->bytes();
}

ScriptMemory::Turn::Turn(ScriptMemory& memory, const std::string& source) {
  std::shared_ptr<SharedHost> shared = memory.context_ ? memory.context_->shared : findScriptHost();
  shared_ = shared.get();
  std::unique_lock lock(shared->mutex);
  // Switch contexts: save whoever is in the host, then start afresh or load this one. A copy that has not run since it
  // was made shares its image with the original, and needs no loading.
  if (!memory.context_ || shared->current != memory.context_.get()) {
    Context* const earlier = std::exchange(shared->current, nullptr);
    const ScriptImage* present = earlier == nullptr ? nullptr : earlier->savedImage().get();
    if (!memory.context_) {
      shared->start(source);
      memory.context_ = std::make_unique<Context>(Context{shared, nullptr});
    } else if (memory.context_->image.get() != present) {
      shared->host->load(*memory.context_->image);
    }
    shared->current = memory.context_.get();
  }
  // The script is about to change the host, which makes the image stale. The destructor unlocks.
  memory.context_->image = nullptr;
  lock.release();
}

ScriptMemory::Turn::~Turn() { shared_->mutex.unlock(); }

ScriptHost& ScriptMemory::Turn::host() const { return *shared_->host; }

}  // namespace arche
