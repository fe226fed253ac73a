// Turns addresses into source frames. A sanitizer would start llvm-symbolizer for every crash;
// here one runs for each module, and each address is looked up once.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "tools/results/triage/crash_report.h"
#include "tools/results/triage/frames.h"

namespace adarare::triage {

// ASAN_SYMBOLIZER_PATH, or one on PATH, with or without a version in its name. Throws Error if
// there is none.
std::filesystem::path find_symbolizer();

class Symbolizer {
 public:
  Symbolizer();
  ~Symbolizer();

  // At least one frame: several where functions were inlined. Throws Error if the symbolizer dies.
  const Stack& frames_at(const CodeAddress& address);
  Stack frames_of(const RawStack& stack);

  // Ends the processes, and forgets their answers.
  void rest();

 private:
  class Module;

  std::filesystem::path program_ = find_symbolizer();
  std::map<std::string, std::unique_ptr<Module>> modules_;
};

}  // namespace adarare::triage
