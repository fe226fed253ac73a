#include "tools/results/triage/symbols.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/process.h"
#include "libadarare/support/text.h"

namespace adarare::triage {
namespace {

// Keeps a command line well below the kernel's limit.
constexpr size_t kAddressesPerCall = 20'000;

Frame nameless_frame(const CodeAddress& address) {
  const std::string module = std::filesystem::path(address.module).filename();
  return {.function = fmt::format("{}+{:#x}", module, address.offset), .module = address.module};
}

std::vector<Frame> frames_from(const nlohmann::json& answer, const CodeAddress& address) {
  std::vector<Frame> frames;
  for (const nlohmann::json& symbol : answer.value("Symbol", nlohmann::json::array())) {
    Frame frame = nameless_frame(address);
    const std::string name = symbol.value("FunctionName", "");
    if (!name.empty()) frame.function = without_clone_suffix(name);
    frame.line = symbol.value("Line", 0);
    // Without either line, the name is only that of an object file, from the symbol table.
    if (frame.line != 0 || symbol.value("StartLine", 0) != 0) {
      frame.file = std::filesystem::path(symbol.value("FileName", "")).lexically_normal();
    }
    frames.push_back(std::move(frame));
  }
  return frames;
}

// The addresses are all in one module.
void look_up(const std::filesystem::path& symbolizer, const std::vector<CodeAddress>& addresses,
             Symbols& symbols) {
  Command command = {symbolizer, "--output-style=JSON", "--inlines", "--demangle",
                     "--obj=" + addresses.front().module};
  for (const CodeAddress& address : addresses) {
    command.push_back(fmt::format("{:#x}", address.offset));
    symbols[address] = {nameless_frame(address)};
  }
  const std::string output = capture_output(command, {});
  for (const std::string_view line : split_lines(output)) {
    const auto answers = nlohmann::json::parse(line, nullptr, false);
    if (!answers.is_array() || answers.size() != addresses.size()) continue;
    for (size_t i = 0; i < addresses.size(); ++i) {
      std::vector<Frame> frames = frames_from(answers[i], addresses[i]);
      if (!frames.empty()) symbols[addresses[i]] = std::move(frames);
    }
  }
}

}  // namespace

std::filesystem::path find_symbolizer() {
  constexpr int kOldestLlvm = 14;
  constexpr int kNewestLlvm = 40;
  for (const std::string& name : {get_variable("ASAN_SYMBOLIZER_PATH"), {"llvm-symbolizer"}}) {
    if (auto found = find_program(name)) return *found;
  }
  for (int major = kNewestLlvm; major >= kOldestLlvm; --major) {
    if (auto found = find_program(fmt::format("llvm-symbolizer-{}", major))) return *found;
  }
  throw Error("there is no llvm-symbolizer. Install llvm, or set ASAN_SYMBOLIZER_PATH.");
}

Symbols symbolize(const std::filesystem::path& symbolizer, const std::set<CodeAddress>& addresses) {
  Symbols symbols;
  std::vector<CodeAddress> batch;
  for (const CodeAddress& address : addresses) {
    if (!batch.empty() &&
        (batch.front().module != address.module || batch.size() == kAddressesPerCall)) {
      look_up(symbolizer, std::exchange(batch, {}), symbols);
    }
    batch.push_back(address);
  }
  if (!batch.empty()) look_up(symbolizer, batch, symbols);
  return symbols;
}

}  // namespace adarare::triage
