#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "harness/scratch.h"
#include "rtlgen/config/config.h"
#include "rtlgen/data/events.h"
#include "rtlgen/graph/evaluator.h"

namespace rtlgen::testing {

/// What a graph makes of the events in `csv`, header first.
inline std::string predict(const Graph& graph, const std::string& csv) {
  std::istringstream in(csv);
  std::ostringstream out;
  EventReader reader(in, "events.csv", graph);
  EventWriter writer(out, graph.outputs());
  Evaluator model(graph);
  for (Row event; reader.read(event);) writer.write(model.step(event));
  return out.str();
}

/// A folder in which to try configs.
struct Trial : Scratch {
  /// Two lines, so that a body starts on line 3.
  std::string head = "name = 'demo'\ntarget.clock_mhz = 200\n";

  Config load(const std::string& body, const std::vector<std::string>& overrides = {}) {
    return load_config(write("demo.toml", head + body), overrides);
  }

  /// The error, without the folder's name.
  std::string refusal(const std::string& body, const std::vector<std::string>& overrides = {}) {
    try {
      load(body, overrides);
    } catch (const UserError& error) {
      std::string text = error.what();
      const std::string folder = path().string() + "/";
      while (text.find(folder) != std::string::npos) text.erase(text.find(folder), folder.size());
      return text;
    }
    return "accepted";
  }
};

}  // namespace rtlgen::testing
