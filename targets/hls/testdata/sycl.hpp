// Just enough of SYCL to run a kernel wrapper on the host: a pipe is a queue, and a kernel a thread.
#pragma once
#include <ac_fixed.h>
#include <deque>
#include <mutex>
#include <thread>

#define SYCL_EXTERNAL

namespace sycl {
struct queue {
  explicit queue(int) {}
  template <class Kernel> int single_task(Kernel kernel) {
    std::thread(kernel).detach();
    return 0;
  }
  void wait() {}
};

namespace ext::oneapi::experimental {
struct properties_tag {};
struct properties {
  int first, second;
};
} // namespace ext::oneapi::experimental

namespace ext::intel {
constexpr int fpga_emulator_selector_v = 0;
namespace experimental {
template <int = 0> constexpr int streaming_interface = 0;
template <int = 0> constexpr int pipelined = 0;

template <class Name, class T> struct pipe {
  // These outlive main, as a kernel with state does.
  static inline std::deque<T> &words = *new std::deque<T>;
  static inline std::mutex &lock = *new std::mutex;
  static void write(const T &word) {
    const std::lock_guard<std::mutex> held(lock);
    words.push_back(word);
  }
  static void write(queue &, const T &word) { write(word); }
  static T read(queue &) { return read(); }
  static T read() {
    for (;; std::this_thread::sleep_for(std::chrono::microseconds(100))) {
      const std::lock_guard<std::mutex> held(lock);
      if (!words.empty()) {
        const T word = words.front();
        words.pop_front();
        return word;
      }
    }
  }
};
} // namespace experimental
} // namespace ext::intel
} // namespace sycl
