#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace rtlgen::cli {

/// While it lives, shows on standard error which step a long run has reached. It is silent for the
/// first two seconds, and then prints at most one line a second, when the step has changed.
class Progress {
 public:
  Progress();

  /// May be called from any thread.
  void begin(std::string_view step);

 private:
  void watch(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any stopped_;
  std::string unprinted_;
  std::jthread watcher_;  // last, so that it ends before the rest
};

}  // namespace rtlgen::cli
