// The second link that makes a program's twin: the same objects, with AddressSanitizer and without
// coverage.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "libadarare/afl/programs/compiler.h"
#include "tools/cc/link_inputs.h"

namespace adarare::cc {

// False for a build system's probe, and for what has CmpLog, or a sanitizer other than UBSan.
bool wants_twin(const Command& words, const std::vector<LinkInput>& inputs);

// Returns the contents of the twin's section. `words` are those of the program's own link, and must
// load our plugin. `ignore_list` is a path, or empty. Throws Error with the cause alone.
std::string link_twin(const afl::AflBuild& build, const std::string& linker, Command words,
                      const std::string& ignore_list);

}  // namespace adarare::cc
