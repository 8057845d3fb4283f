#include "progress.h"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>

namespace rtlgen::cli {

Progress::Progress() : watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

void Progress::begin(std::string_view step) {
  const std::scoped_lock lock(mutex_);
  unprinted_ = step;
}

void Progress::watch(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  using std::chrono::seconds;
  const Clock::time_point start = Clock::now();
  const auto is_over = [&] { return stop.stop_requested(); };
  std::unique_lock lock(mutex_);
  for (seconds pause(2); !stopped_.wait_for(lock, stop, pause, is_over); pause = seconds(1)) {
    if (unprinted_.empty()) continue;
    const auto elapsed = std::chrono::duration_cast<seconds>(Clock::now() - start);
    // Not std::cerr, which would flush std::cout while another thread writes to it.
    std::fputs(fmt::format("[{} s] {}\n", elapsed.count(), unprinted_).c_str(), stderr);
    unprinted_.clear();
  }
}

}  // namespace rtlgen::cli
