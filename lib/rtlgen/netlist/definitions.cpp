#include "rtlgen/netlist/definitions.h"

#include "rtlgen/netlist/tallies.h"

namespace rtlgen::netlist {

void define_tallies(Module& module, NameTable& names, FormulaCache& formulas) {
  for (const Statement& statement : module.statements) {
    for_each_term(statement, [&](const Term& term) {
      if (term.width > 1 || !term.formula) return;
      for (const char symbol : term.formula->text) {
        if (Formula::is_tally(symbol)) module.definitions.try_emplace(symbol);
      }
    });
  }
  std::vector<std::string> inputs;
  for (auto& [symbol, definition] : module.definitions) {
    const Tally& tally = tallies()[symbol - Formula::kFirstTally];
    while (std::ssize(inputs) < tally.inputs) {
      inputs.push_back(names.claim("i" + std::to_string(inputs.size())));
    }
    definition = {names.claim(tally.name),
                  {inputs.begin(), inputs.begin() + tally.inputs},
                  formulas.of(tally.truth)};
  }
}

}  // namespace rtlgen::netlist
