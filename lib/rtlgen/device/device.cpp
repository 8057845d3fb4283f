#include "rtlgen/device/device.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <cmath>
#include <filesystem>
#include <vector>

#include "rtlgen/support/resources.h"
#include "rtlgen/support/suggest.h"

namespace rtlgen {
namespace {

constexpr int kFormatVersion = 1;
constexpr int kLongestDelay = 10'000;

class TableReader {
 public:
  TableReader(std::string_view text, const std::string& file) : file_(file) {
    try {
      table_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
      throw UserError(place(error.source()), std::string(error.description()));
    }
  }

  [[nodiscard]] int number(std::string_view key, int least, int most) const {
    const toml::node& node = find(key);
    const auto value = node.value_exact<std::int64_t>();
    if (value && least <= *value && *value <= most) return static_cast<int>(*value);
    throw UserError(place(node.source()),
                    least == most
                        ? fmt::format("{} must be {} for this version of rtlgen", key, least)
                        : fmt::format("{} must be a whole number from {} to {}", key, least, most));
  }

  [[nodiscard]] std::string text(std::string_view key) const {
    const toml::node& node = find(key);
    if (const auto value = node.value_exact<std::string>()) return *value;
    throw UserError(place(node.source()), fmt::format("{} must be a string", key));
  }

 private:
  [[nodiscard]] const toml::node& find(std::string_view key) const {
    if (const toml::node* node = table_.at_path(key).node()) return *node;
    throw UserError({file_}, fmt::format("the device table has no {}", key));
  }

  [[nodiscard]] Location place(const toml::source_region& region) const {
    return {file_, static_cast<int>(region.begin.line)};
  }

  std::string file_;
  toml::table table_;
};

}  // namespace

Device Device::named(std::string_view name, const Location& location) {
  std::vector<std::string> known;
  for (const auto& [file, text] : resources()) {
    const std::filesystem::path path(file);
    if (path.parent_path() != "constraints" || path.extension() != ".toml") continue;
    known.push_back(path.stem().string());
    if (known.back() == name) return parse(text, std::string(file));
  }
  throw UserError(location, fmt::format("there is no device '{}'; the known devices are {}", name,
                                        list_names(known, known.size())));
}

Device Device::parse(std::string_view text, const std::string& file) {
  const TableReader table(text, file);
  std::ignore = table.number("format_version", kFormatVersion, kFormatVersion);
  const auto delay = [&](std::string_view key) {
    return table.number(fmt::format("delay_ps.{}", key), 0, kLongestDelay);
  };
  const int lut_inputs = table.number("logic.lut_inputs", 4, 6);
  return {.name = table.text("name"),
          .origin = table.text("origin"),
          .lut_inputs = lut_inputs,
          .shared_lut_inputs = table.number("logic.shared_lut_inputs", 0, lut_inputs),
          .clock_to_q = delay("clock_to_q"),
          .setup = delay("setup"),
          .lut = delay("lut"),
          .route_base = delay("route"),
          .route_per_doubling = delay("route_per_doubling"),
          .carry_enter = delay("carry_enter"),
          .carry_per_bit = delay("carry_per_bit"),
          .carry_leave = delay("carry_leave")};
}

Picoseconds Device::route(int fanout) const {
  if (fanout <= 1) return route_base;
  return route_base + static_cast<Picoseconds>(std::ceil(route_per_doubling * std::log2(fanout)));
}

}  // namespace rtlgen
