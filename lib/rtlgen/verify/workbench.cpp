#include "rtlgen/verify/workbench.h"

#include <fmt/core.h>

#include <sstream>

namespace rtlgen::simulation {
namespace {

namespace fs = std::filesystem;

/// Verilator's makefiles refuse a folder whose path has a space in it.
fs::path temporary_root() {
  const fs::path preferred = fs::canonical(fs::temp_directory_path());
  return preferred.string().find_first_of(" \t") == std::string::npos ? preferred : "/tmp";
}

/// The first lines of a tool's output, where the cause of a failure usually is.
std::string excerpt(const std::string& output) {
  constexpr int max_lines = 4;
  constexpr std::size_t max_length = 200;
  std::istringstream lines(output);
  std::string result;
  std::string line;
  for (int count = 0; count < max_lines && std::getline(lines, line); ++count) {
    result += "\n  | " + line.substr(0, max_length);
  }
  return result;
}

/// Reads "FAIL: event 7, signal y, clock 9: expected 1f, got 0f".
std::optional<Failure> find_failure(const std::string& output) {
  const std::size_t start = output.find("FAIL: event ");
  if (start == std::string::npos) return std::nullopt;
  std::string line = output.substr(start, output.find('\n', start) - start);
  std::erase_if(line, [](char c) { return c == ',' || c == ':'; });
  std::istringstream words(line);
  std::string label;
  Failure failure;
  words >> label >> label >> failure.event >> label >> failure.port >> label >> failure.clock >>
      label >> failure.expected >> label >> failure.actual;
  if (!words) return std::nullopt;
  return failure;
}

}  // namespace

fs::path Tool::locate() const {
  if (const auto path = find_program(program)) return *path;
  throw UserError({}, fmt::format("verification needs {}, which is not on the PATH\n  {}", program,
                                  install_hint()));
}

std::string Tool::install_hint() const {
  return fmt::format("To install it on Debian or Ubuntu: sudo apt-get install {}", program);
}

Workbench::Workbench(const Files& files) : folder_(temporary_root()) {
  for (const auto& [name, text] : files) write_file(folder() / name, text);
}

void Workbench::run(const Tool& tool, std::vector<std::string> arguments) {
  const ProcessResult result = run_logged(tool.locate(), std::move(arguments));
  if (result.status == 0) return;
  throw StepFailed(fmt::format("{} failed with status {}{}\n  Is the tool itself at fault? {}",
                               tool.program, result.status, excerpt(result.output),
                               tool.install_hint()));
}

std::optional<Failure> Workbench::run_testbench(const fs::path& program,
                                                std::vector<std::string> arguments) {
  const ProcessResult result = run_logged(program, std::move(arguments));
  if (auto failure = find_failure(result.output)) return failure;
  if (result.status == 0 && result.output.find("PASS: ") != std::string::npos) return std::nullopt;
  throw StepFailed(fmt::format("{} ended with status {} and no verdict on the design{}",
                               program.filename().string(), result.status, excerpt(result.output)));
}

ProcessResult Workbench::run_logged(const fs::path& program, std::vector<std::string> arguments) {
  log_ += "$ " + program.filename().string();
  for (const std::string& argument : arguments) log_ += " " + argument;
  arguments.insert(arguments.begin(), program.string());
  ProcessResult result = run_process(arguments, folder());
  log_ += "\n" + result.output;
  return result;
}

}  // namespace rtlgen::simulation
