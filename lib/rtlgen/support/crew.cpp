#include "rtlgen/support/crew.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <utility>
#include <vector>

namespace rtlgen {

Crew::Crew(int threads, Listener listener)
    : threads_(threads > 0 ? static_cast<unsigned>(threads) : std::thread::hardware_concurrency()),
      listener_(std::move(listener)) {}

void Crew::for_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < std::min(count, threads_); ++i) {
    others.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (auto& other : others) other.get();
}

void Crew::report(std::string_view step) const {
  const std::scoped_lock lock(listener_mutex_);
  if (listener_) listener_(step);
}

}  // namespace rtlgen
