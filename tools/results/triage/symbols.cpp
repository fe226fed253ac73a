#include "tools/results/triage/symbols.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <nlohmann/json.hpp>
#include <optional>
#include <tuple>

#include "libadarare/exec/process_tree.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/process.h"

namespace adarare::triage {
namespace {

Stack frames_from(const nlohmann::json& answer, const std::filesystem::path& module,
                  uint64_t offset) {
  const Frame nameless = {.function = fmt::format("{}+{:#x}", module.filename().string(), offset),
                          .module = module};
  if (!answer.is_object()) return {nameless};
  Stack frames;
  for (const nlohmann::json& symbol : answer.value("Symbol", nlohmann::json::array())) {
    Frame frame = nameless;
    const std::string name = symbol.value("FunctionName", "");
    if (!name.empty()) frame.function = without_clone_suffix(name);
    frame.line = symbol.value("Line", 0);
    frame.function_line = symbol.value("StartLine", 0);
    // Without either line, the name is only that of an object file, from the symbol table.
    if (frame.line != 0 || frame.function_line != 0) {
      frame.file = std::filesystem::path(symbol.value("FileName", "")).lexically_normal();
    }
    frames.push_back(std::move(frame));
  }
  return frames.empty() ? Stack{nameless} : frames;
}

}  // namespace

// A symbolizer that answers each line of its input with a line of JSON.
class Symbolizer::Module {
 public:
  // A twin reaches system libraries through links, which would hide what they are.
  Module(const std::filesystem::path& symbolizer, const std::filesystem::path& file) {
    std::error_code absent;
    file_ = is_symlink(file, absent) ? weakly_canonical(file, absent) : file;
    FileDescriptor theirs;
    std::tie(socket_, theirs) = socket_pair();
    process_.emplace(
        exec::Launch{.command = {symbolizer, "--output-style=JSON", "--inlines", "--demangle",
                                 "--obj=" + file_.string()},
                     .environment = {{"DEBUGINFOD_URLS", ""}, {"LLVM_SYMBOLIZER_OPTS", ""}},
                     .files = {{0, theirs.get()}, {1, theirs.get()}}});
  }

  const Stack& frames_at(uint64_t offset) {
    const auto known = frames_.find(offset);
    if (known != frames_.end()) return known->second;
    const auto answer = nlohmann::json::parse(ask(offset), nullptr, false);
    return frames_[offset] = frames_from(answer, file_, offset);
  }

 private:
  std::string ask(uint64_t offset) const {
    const std::string question = fmt::format("{:#x}\n", offset);
    send(socket_.get(), question.data(), question.size(), MSG_NOSIGNAL);
    std::string answer;
    while (!answer.ends_with('\n')) {
      std::array<char, 4096> part;
      const ssize_t size = recv(socket_.get(), part.data(), part.size(), 0);
      if (size <= 0) {
        throw Error("llvm-symbolizer failed on {}. Set ASAN_SYMBOLIZER_PATH to a newer one.",
                    file_.string());
      }
      answer.append(part.data(), size);
    }
    return answer;
  }

  std::filesystem::path file_;
  FileDescriptor socket_;
  std::optional<exec::ProcessTree> process_;
  std::map<uint64_t, Stack> frames_;
};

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

Symbolizer::Symbolizer() = default;
Symbolizer::~Symbolizer() = default;

void Symbolizer::rest() { modules_.clear(); }

const Stack& Symbolizer::frames_at(const CodeAddress& address) {
  std::unique_ptr<Module>& module = modules_[address.module];
  if (!module) module = std::make_unique<Module>(program_, address.module);
  return module->frames_at(address.offset);
}

Stack Symbolizer::frames_of(const RawStack& stack) {
  Stack frames;
  for (const CodeAddress& address : stack) {
    const Stack& inlined = frames_at(address);
    frames.insert(frames.end(), inlined.begin(), inlined.end());
  }
  return frames;
}

}  // namespace adarare::triage
