// Streams test vectors through a design that Verilator has compiled, one line of them per clock.
//
//     testbench VECTORS SEED [WAVEFORM FIRST_CLOCK]
//
// It serves any design, because a generated Verilog module gathers the ports into `inputs` and
// `outputs`: in the order of the vectors, each port starting at a 32-bit word.
// The output is one line, in the form that the Verilog and VHDL testbenches use.

#include <cstdint>
#include <fstream>
#include <iostream>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "Vbinding.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

namespace {

constexpr int kFormatVersion = 1;
constexpr std::size_t kDigitsPerWord = 8;

struct Port {
  std::string name;
  bool is_output = false;
  std::size_t first_word = 0;
};

void store(const std::string& hex, std::uint32_t* words) {
  for (std::size_t end = hex.size(); end > 0;) {
    const std::size_t begin = end > kDigitsPerWord ? end - kDigitsPerWord : 0;
    *words++ = std::stoul(hex.substr(begin, end - begin), nullptr, 16);
    end = begin;
  }
}

std::string load(const std::uint32_t* words, std::size_t digits) {
  std::string hex;
  while (digits-- > 0) {
    const std::uint32_t word = words[digits / kDigitsPerWord];
    hex += "0123456789abcdef"[(word >> (4 * (digits % kDigitsPerWord))) & 15U];
  }
  return hex;
}

class Testbench {
 public:
  explicit Testbench(VerilatedContext& context) : context_(context), design_(&context) {}
  ~Testbench() { design_.final(); }

#if VM_TRACE
  void record(const char* path, long first_clock) {
    design_.trace(&waveform_, std::numeric_limits<int>::max());
    waveform_.open(path);
    first_recorded_ = first_clock;
  }
#endif

  /// Whether every output was as expected.
  bool run(std::istream& vectors) {
    std::string magic;
    int version = 0;
    long clocks = 0;
    long events = 0;
    vectors >> magic >> version >> clocks >> events >> std::ws;
    vectors.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    if (magic != "rtlgen-vectors" || version != kFormatVersion) {
      throw std::runtime_error("these are not test vectors of a format that this testbench reads");
    }
    for (clock_ = 0; clock_ < clocks; ++clock_) {
      drive(vectors);
      settle(false);
      const bool matches = check(vectors);
      settle(true);
      if (!matches) return false;
    }
    if (!(vectors >> magic) || magic != "end") throw std::runtime_error("the vectors have no end");
    std::cout << "PASS: " << events << " events in " << clocks << " clocks\n";
    return true;
  }

 private:
  void drive(std::istream& vectors) {
    std::string value;
    for (const Port& port : ports_) {
      if (!port.is_output && vectors >> value) store(value, &design_.inputs[port.first_word]);
    }
  }

  bool check(std::istream& vectors) {
    long event = 0;
    std::string expected;
    for (const Port& port : ports_) {
      if (!port.is_output) continue;
      if (!(vectors >> event >> expected)) throw std::runtime_error("the vectors are cut short");
      const std::string actual = load(&design_.outputs[port.first_word], expected.size());
      if (event < 0 || actual == expected) continue;
      std::cout << "FAIL: event " << event << ", signal " << port.name << ", clock " << clock_
                << ": expected " << expected << ", got " << actual << "\n";
      return false;
    }
    return true;
  }

  void settle(bool clock_level) {
    constexpr int half_period = 5;
    design_.clock = clock_level;
    design_.eval();
#if VM_TRACE
    if (waveform_.isOpen() && clock_ >= first_recorded_) waveform_.dump(context_.time());
#endif
    context_.timeInc(half_period);
  }

  const std::vector<Port> ports_{
#include "ports.inc"
  };
  VerilatedContext& context_;
  Vbinding design_;
  long clock_ = 0;
#if VM_TRACE
  VerilatedVcdC waveform_;
  long first_recorded_ = 0;
#endif
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: testbench VECTORS SEED [WAVEFORM FIRST_CLOCK]");
  VerilatedContext context;
  // A register without an initial value starts at random, so that no result can rest on it.
  context.randReset(2);
  context.randSeed(std::stoi(argv[2]));
  context.traceEverOn(argc == 5);
  const auto testbench = std::make_unique<Testbench>(context);
#if VM_TRACE
  if (argc == 5) testbench->record(argv[3], std::stol(argv[4]));
#endif
  std::ifstream vectors(argv[1]);
  return testbench->run(vectors) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << "\n";
  return 2;
}
