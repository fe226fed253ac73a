// Seeds and corpus entries that failed in the gate's replay. No fuzzer need have saved them, so
// they are kept in OUT/bugs/kept/, where every later triage finds them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/campaign/target.h"

namespace adarare::triage {

struct FailingInput {
  std::string bytes;
  bool hangs = false;
};

// `harness` is empty outside a project. Within one, how it runs is kept too, since it may have had
// no turn. Throws Error if the files cannot be written.
void keep_inputs(const std::filesystem::path& out, const std::string& harness,
                 const std::vector<FailingInput>& inputs, const std::filesystem::path& program,
                 const campaign::Conditions& conditions);

std::vector<campaign::SavedInput> kept_crashes(const std::filesystem::path& out,
                                               const std::string& harness);
std::vector<campaign::SavedInput> kept_hangs(const std::filesystem::path& out,
                                             const std::string& harness);

std::vector<std::string> harnesses_with_kept_inputs(const std::filesystem::path& out);

// For one of those. Throws Error if its record is damaged or newer.
campaign::RecordedRun kept_run(const std::filesystem::path& out, const std::string& harness);

}  // namespace adarare::triage
