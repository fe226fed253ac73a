// What a change means for one harness: whether it can be affected, and where to aim.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/schedule/aimed_lines.h"
#include "tools/aim/sources.h"

namespace adarare::aim {

// A changed file that is not a document.
struct Subject {
  ChangedFile file;
  const Source* source = nullptr;  // null if it is absent, or is not as the change leaves it
  bool is_stale = false;           // the second of those
  std::vector<ChangedLine> lines;
};

struct Impact {
  // One of a subject's lines, by their indices.
  struct Code {
    size_t subject = 0;
    size_t line = 0;
    std::vector<binary::BlockId> blocks;  // for a removal, those of the line next to it
  };

  std::vector<Code> code;                  // the changed lines that have some in the program
  std::vector<schedule::AimedLines> aims;  // those, and the code that stands in for the others
  std::string doubt;                       // why it may be affected even without `code`
  std::vector<size_t> hidden;              // subjects that may have code where it cannot be seen

  bool is_affected() const { return !code.empty() || !doubt.empty(); }
};

// Runs only the dynamic loader. Throws Error if the program cannot be found or read.
Impact find_impact(const Command& target, const std::vector<Subject>& subjects, Sources& sources);

}  // namespace adarare::aim
