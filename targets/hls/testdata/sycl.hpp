// Just enough of SYCL to run a kernel wrapper on the host: a pipe is a queue.
#pragma once
#include <ac_fixed.h>
#include <deque>

#define SYCL_EXTERNAL

namespace sycl {
struct queue {
  explicit queue(int) {}
  template <class Kernel> void single_task(Kernel kernel) { kernel(); }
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
  static inline std::deque<T> words;
  static void write(const T &word) { words.push_back(word); }
  static void write(queue &, const T &word) { write(word); }
  static T read(queue &) { return read(); }
  static T read() {
    const T word = words.at(0);
    words.pop_front();
    return word;
  }
};
} // namespace experimental
} // namespace ext::intel
} // namespace sycl
