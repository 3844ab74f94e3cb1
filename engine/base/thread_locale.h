// Sets this thread's C locale for as long as it lives, whatever the process has chosen: numbers have a decimal point,
// and text is UTF-8.
#pragma once

#include <clocale>

namespace arche {

class ThreadLocale {
 public:
  ThreadLocale() : earlier_(uselocale(plainLocale())) {}
  ThreadLocale(const ThreadLocale&) = delete;
  ThreadLocale& operator=(const ThreadLocale&) = delete;
  ~ThreadLocale() { uselocale(earlier_); }

 private:
  static locale_t plainLocale() {
    static const locale_t kLocale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return kLocale;
  }

  locale_t earlier_;
};

}  // namespace arche
