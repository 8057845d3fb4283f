#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace rtlgen {

/// Calls `work(i)` for each i below `count`, on up to `threads` threads, or one for each core if
/// that is 0. An exception from any call is thrown here.
template <class Work>
void parallel_for(std::size_t count, int threads, const Work& work) {
  const std::size_t workers = std::min<std::size_t>(
      count, threads > 0 ? static_cast<unsigned>(threads) : std::thread::hardware_concurrency());
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < workers; ++i) others.push_back(std::async(std::launch::async, drain));
  drain();
  for (auto& other : others) other.get();
}

}  // namespace rtlgen
