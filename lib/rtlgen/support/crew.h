#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string_view>

namespace rtlgen {

/// The threads that long work may use, and where they say how it is going.
class Crew {
 public:
  using Listener = std::function<void(std::string_view)>;

  /// 0 threads means one for each core.
  explicit Crew(int threads = 1, Listener listener = {});

  /// Calls `work(i)` for each i below `count`, in any order. An exception in it is thrown here.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) const;
  /// Any thread may call this.
  void report(std::string_view step) const;

 private:
  std::size_t threads_;
  Listener listener_;
  mutable std::mutex listener_mutex_;
};

}  // namespace rtlgen
