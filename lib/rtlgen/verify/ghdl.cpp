#include "rtlgen/verify/driver.h"

namespace rtlgen::simulation {
namespace {

constexpr Tool kGhdl{"ghdl"};

/// Runs the VHDL testbench that ships with the design.
class GhdlDriver : public Driver {
 public:
  GhdlDriver(const Layout& layout, std::string_view standard)
      : layout_(layout), standard_option_("--std=" + std::string(standard)) {}

  [[nodiscard]] std::vector<Tool> tools() const override { return {kGhdl}; }

  [[nodiscard]] std::vector<std::string> sources() const override {
    std::vector<std::string> files = layout_.vhdl_files;
    if (!layout_.vhdl_wrapper.empty()) files.push_back(layout_.vhdl_wrapper);
    files.push_back(layout_.vhdl_testbench);
    return files;
  }

  std::optional<Failure> simulate(Workbench& bench) const override {
    std::vector<std::string> arguments = sources();
    arguments.insert(arguments.begin(), {"-a", standard_option_});
    bench.run(kGhdl, arguments);
    return bench.run_testbench(kGhdl.locate(), run_arguments());
  }

  std::string record(Workbench& bench, const Failure& /*failure*/) const override {
    // GHDL records from the first clock, so the format has to be a compressed one.
    std::string waveform = "waveform.fst";
    std::vector<std::string> arguments = run_arguments();
    arguments.push_back("--fst=" + waveform);
    bench.run_testbench(kGhdl.locate(), arguments);
    return waveform;
  }

 private:
  [[nodiscard]] std::vector<std::string> run_arguments() const {
    // Until the pipeline has filled, numeric_std would warn of every undefined operand.
    return {"--elab-run", standard_option_, layout_.testbench, "--ieee-asserts=disable"};
  }

  const Layout& layout_;
  std::string standard_option_;
};

}  // namespace

std::unique_ptr<Driver> ghdl_driver(const Layout& layout, std::string_view standard) {
  return std::make_unique<GhdlDriver>(layout, standard);
}

}  // namespace rtlgen::simulation
