// The one place where configs meet toml++.

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <utility>

#include "rtlgen/config/setting.h"
#include "rtlgen/support/files.h"

namespace rtlgen::config {
namespace {

constexpr std::size_t largest_config = 4 * mebibyte;
constexpr int most_dots = 256;

/// toml++ limits the nesting of values but not of dotted keys, which could exhaust the stack.
void refuse_deep_keys(std::string_view text, Location location) {
  int dots = 0;
  int line = 1;
  for (const char c : text) {
    line += c == '\n' ? 1 : 0;
    if (c == '\n' || c == ',' || c == '=' || c == '#') dots = 0;
    if (c == '.' && ++dots > most_dots) {
      location.line = line;
      throw UserError(location, fmt::format("a key has more than {} parts", most_dots));
    }
  }
}

std::optional<toml::table> try_parse(const std::string& text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

Setting child_of(const Setting& parent, std::string name, std::string key) {
  return {.name = std::move(name),
          .key = std::move(key),
          .location = parent.location,
          .folder = parent.folder};
}

Setting entry_of(const Setting& table, std::string_view name) {
  return child_of(table, std::string(name),
                  fmt::format("{}{}{}", table.key, table.key.empty() ? "" : ".", name));
}

enum class Source { File, CommandLine };

void fill(Setting& setting, const toml::node& node, Source source);

void add_child(Setting& parent, Setting child, const toml::node& node, Source source) {
  if (source == Source::File) {
    child.location.line = static_cast<int>(node.source().begin.line);
    child.last_line = static_cast<int>(node.source().end.line);
  }
  fill(child, node, source);
  parent.children.push_back(std::move(child));
}

void fill(Setting& setting, const toml::node& node, Source source) {
  if (const toml::table* table = node.as_table()) {
    std::vector<const toml::key*> keys;
    for (const auto& entry : *table) keys.push_back(&entry.first);
    std::ranges::sort(keys, [](const toml::key* a, const toml::key* b) {
      return a->source().begin < b->source().begin;
    });
    for (const toml::key* key : keys) {
      add_child(setting, entry_of(setting, key->str()), *table->get(*key), source);
    }
  } else if (const toml::array* list = node.as_array()) {
    setting.value = Setting::List{};
    for (const toml::node& item : *list) {
      const std::string key = fmt::format("{}[{}]", setting.key, setting.children.size());
      add_child(setting, child_of(setting, setting.name, key), item, source);
    }
  } else if (node.is_string()) {
    setting.value = node.as_string()->get();
  } else if (node.is_integer()) {
    setting.value = node.as_integer()->get();
  } else if (node.is_floating_point()) {
    setting.value = node.as_floating_point()->get();
  } else if (node.is_boolean()) {
    setting.value = node.as_boolean()->get();
  } else {
    setting.value = Setting::DateOrTime{};
  }
}

std::vector<std::string> split_key(const std::string& key, const Location& location) {
  const auto parsed = try_parse(key + " = 0");
  std::vector<std::string> names;
  for (const toml::table* table = parsed ? &*parsed : nullptr; table != nullptr && !table->empty();
       table = table->begin()->second.as_table()) {
    names.emplace_back(table->begin()->first.str());
  }
  if (names.empty()) throw UserError(location, "this is not a dotted key like target.clock_mhz");
  return names;
}

/// The entry of `table` under `name`, which is made if need be.
Setting& descend(Setting& table, const std::string& name, const Location& location) {
  if (!table.is<Setting::Table>()) {
    // A shorthand such as x = "u8" gains a key. It stays on as the entry with no name.
    Setting shorthand = std::exchange(table, child_of(table, table.name, table.key));
    shorthand.name.clear();
    table.children.push_back(std::move(shorthand));
  }
  const auto found = std::ranges::find(table.children, name, &Setting::name);
  if (found != table.children.end()) return *found;
  table.children.push_back(entry_of(table, name));
  table.children.back().location = location;
  return table.children.back();
}

void apply_override(Setting& root, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string key = assignment.substr(0, equals);
  const Location location{"--set " + key};
  if (equals == std::string::npos) {
    throw UserError(location, "there is no value; write --set KEY=VALUE");
  }
  refuse_deep_keys(assignment, {"--set"});

  Setting* setting = &root;
  for (const std::string& name : split_key(key, location)) {
    setting = &descend(*setting, name, location);
  }
  const std::string typed = assignment.substr(equals + 1);
  *setting = {.name = setting->name, .key = setting->key, .location = location, .typed = typed};
  const auto parsed = try_parse("value = " + typed);
  if (parsed && parsed->size() == 1) {
    fill(*setting, *parsed->get("value"), Source::CommandLine);
  } else {
    setting->value = typed;
  }
}

}  // namespace

Setting read_settings(const std::filesystem::path& file,
                      const std::vector<std::string>& overrides) {
  Setting root{.location = {file.string()}, .folder = file.parent_path()};
  const std::string text = read_file(file, {}, largest_config);
  refuse_deep_keys(text, root.location);
  try {
    fill(root, toml::parse(text), Source::File);
  } catch (const toml::parse_error& error) {
    const std::string_view cause = error.description();
    std::string_view advice;
    if (cause.find("end-of-file") != std::string_view::npos) {
      advice = "; is the file cut short, or a quote or bracket left open?";
    } else if (cause.find("utf-8") != std::string_view::npos) {
      advice = "; save the file as UTF-8";
    } else if (cause.find("parsing value") != std::string_view::npos ||
               cause.find("parsing boolean") != std::string_view::npos) {
      advice = "; names, types and expressions go in straight quotes";
    }
    throw UserError({file.string(), static_cast<int>(error.source().begin.line)},
                    fmt::format("this is not valid TOML ({}){}", cause, advice));
  }
  for (const std::string& assignment : overrides) apply_override(root, assignment);
  return root;
}

}  // namespace rtlgen::config
