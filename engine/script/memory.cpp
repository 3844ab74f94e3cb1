#include "engine/script/memory.h"

#include <mutex>
#include <utility>

namespace arche {

struct SharedHost {
  std::unique_ptr<ScriptHost> host;
  ScriptMemory::Tenant* resident = nullptr;  // whose memory the host holds
  std::recursive_mutex mutex;
};

struct ScriptMemory::Tenant {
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
  if (!other.tenant_) return;
  const std::scoped_lock lock(other.tenant_->shared->mutex);
  tenant_ = std::make_unique<Tenant>(Tenant{other.tenant_->shared, other.tenant_->savedImage()});
}

ScriptMemory& ScriptMemory::operator=(ScriptMemory other) noexcept {
  std::swap(tenant_, other.tenant_);
  return *this;
}

ScriptMemory::~ScriptMemory() {
  if (!tenant_) return;
  SharedHost& shared = *tenant_->shared;
  const std::scoped_lock lock(shared.mutex);
  if (shared.resident == tenant_.get()) shared.resident = nullptr;
}

std::size_t ScriptMemory::bytes() const {
  if (!tenant_) return 0;
  const std::scoped_lock lock(tenant_->shared->mutex);
  return tenant_->image ? tenant_->image->bytes() : tenant_->shared->host->bytes();
}

ScriptMemory::Turn::Turn(ScriptMemory& memory, const std::string& source) {
  std::shared_ptr<SharedHost> shared = memory.tenant_ ? memory.tenant_->shared : findScriptHost();
  shared_ = shared.get();
  std::unique_lock lock(shared->mutex);
  if (!memory.tenant_ || shared->resident != memory.tenant_.get()) {
    Tenant* const earlier = std::exchange(shared->resident, nullptr);
    const ScriptImage* present = earlier == nullptr ? nullptr : earlier->savedImage().get();
    if (!memory.tenant_) {
      shared->host->start(source);
      memory.tenant_ = std::make_unique<Tenant>(Tenant{shared, nullptr});
    } else if (memory.tenant_->image.get() != present) {
      shared->host->load(*memory.tenant_->image);
    }
    shared->resident = memory.tenant_.get();
  }
  memory.tenant_->image = nullptr;
  lock.release();
}

ScriptMemory::Turn::~Turn() { shared_->mutex.unlock(); }

ScriptHost& ScriptMemory::Turn::host() const { return *shared_->host; }

}  // namespace arche
