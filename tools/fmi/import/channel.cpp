#include "tools/fmi/import/channel.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <system_error>

namespace arche {

FmuChannel::FmuChannel(const std::string& path, std::span<const Slot> values, std::string_view texts)
    : bytes_(sizeof(Header) + values.size_bytes() + texts.size()) {
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  // The space is taken now, since a full disk would later show as a signal.
  if (const int error = file < 0 ? 0 : posix_fallocate(file, 0, static_cast<off_t>(bytes_))) {
    close(file);
    throw std::system_error(error, std::generic_category(), path);
  }
  map(file);
  sem_init(&header().requested, 1, 0);
  sem_init(&header().answered, 1, 0);
  header().valueCount = values.size();
  std::ranges::copy(values, this->values());
  std::ranges::copy(texts, this->texts());
}

FmuChannel::FmuChannel(const std::string& path) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file >= 0) bytes_ = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  map(file);
  unlink(path.c_str());
}

void FmuChannel::map(int file) {
  if (file >= 0) memory_ = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  const int error = errno;
  if (file >= 0) close(file);
  if (file < 0 || memory_ == MAP_FAILED) throw std::system_error(error, std::generic_category(), "cannot share memory");
}

FmuChannel::~FmuChannel() { munmap(memory_, bytes_); }

// The FMU may have written anything here.
std::string_view FmuChannel::message() const {
  return {header().message.data(), strnlen(header().message.data(), header().message.size())};
}

void FmuChannel::setMessage(std::string_view text) const {
  auto& message = header().message;
  message[text.copy(message.data(), message.size() - 1)] = '\0';
}

// Yielding lets more processes than there are cores take their turns, with none of them going to sleep.
bool FmuChannel::spinFor(sem_t& semaphore, std::chrono::microseconds patience) {
  if (sem_trywait(&semaphore) == 0) return true;
  const auto end = std::chrono::steady_clock::now() + patience;
  for (sched_yield(); std::chrono::steady_clock::now() < end; sched_yield()) {
    if (sem_trywait(&semaphore) == 0) return true;
  }
  return false;
}

bool FmuChannel::sleepFor(sem_t& semaphore, std::chrono::milliseconds patience) {
  const std::chrono::nanoseconds end = std::chrono::system_clock::now().time_since_epoch() + patience;
  const timespec deadline{end.count() / kSecond, end.count() % kSecond};
  return sem_timedwait(&semaphore, &deadline) == 0;
}

}  // namespace arche
