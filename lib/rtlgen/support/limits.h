#pragma once

#include <cstddef>

namespace rtlgen {

// A design that passes one of these is refused. All lie well above real use.

/// The bits of any value, and how far its binary point may lie from its lowest bit.
inline constexpr int kMaxWidth = 4096;
inline constexpr std::size_t kMaxTableSize = 65'536;
inline constexpr std::size_t kMaxArraySize = 65'536;
inline constexpr std::size_t kMaxArrayRank = 8;
/// How many events `previous` may look back.
inline constexpr int kMaxHistory = 4096;
/// The last cycle that a latency, an `arrives_at` or a `ready_at` may name.
inline constexpr int kMaxLatency = 1024;
/// The operations of a design, counting those of a sub-block once for each use.
inline constexpr std::size_t kMaxOperations = 1'000'000;
inline constexpr int kMaxSubBlockDepth = 64;

}  // namespace rtlgen
