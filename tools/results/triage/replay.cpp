#include "tools/results/triage/replay.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <unordered_set>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "tools/results/triage/jobs.h"
#include "tools/results/triage/judge.h"
#include "tools/results/triage/stored.h"
#include "tools/results/triage/text.h"

namespace adarare::triage {
namespace {

using Paths = std::vector<std::filesystem::path>;

constexpr int kReplayFormat = 1;

// afl-fuzz keeps its own notes in hidden files and in README.txt.
void add_inputs(const std::filesystem::path& path, Paths& inputs) {
  if (access(path.c_str(), R_OK) != 0) {
    throw Error("cannot read {}: {}.", printable(path.native()), std::strerror(errno));
  }
  if (is_regular_file(path)) return inputs.push_back(path);
  if (!is_directory(path)) {
    throw Error("{} is neither a file nor a folder. Save the input in a file.",
                printable(path.native()));
  }
  for (const auto& entry : campaign::list_folder(path)) {
    const std::string name = entry.path().filename();
    const bool may_loop = entry.is_symlink() && entry.is_directory();
    if (name.starts_with('.') || name == "README.txt" || may_loop) continue;
    if (entry.is_directory() || entry.is_regular_file()) add_inputs(entry.path(), inputs);
  }
}

const char* outcome_name(const Verdict& verdict) {
  return verdict.crashed() ? "crash" : verdict.hung() ? "hang" : "pass";
}

// The first verdict on each bug.
std::vector<size_t> first_of_each_bug(const std::vector<Verdict>& verdicts) {
  std::vector<size_t> firsts;
  std::unordered_set<std::string> ids;
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (verdicts[i].failure && ids.insert(verdicts[i].failure->id).second) firsts.push_back(i);
  }
  return firsts;
}

std::string replay_json(const Paths& inputs, const std::vector<Verdict>& verdicts) {
  Json json = {{"format", kReplayFormat},
               {"crashes", std::ranges::count_if(verdicts, &Verdict::crashed)},
               {"hangs", std::ranges::count_if(verdicts, &Verdict::hung)},
               {"inputs", Json::array()},
               {"bugs", Json::array()}};
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Verdict& verdict = verdicts[i];
    json["inputs"].push_back(
        {{"input", printable(inputs[i].native())},
         {"outcome", outcome_name(verdict)},
         {"bug", verdict.failure ? Json(verdict.failure->id) : Json()},
         {"build", verdict.failure ? Json(verdict.build->name) : Json()},
         {"only_instrumented", verdict.is_only_instrumented()},
         {"detail", verdict.failure ? verdict.failure->title() : verdict.ending}});
  }
  for (const size_t i : first_of_each_bug(verdicts)) {
    json["bugs"].push_back(failure_json(*verdicts[i].failure));
  }
  return json_text(json);
}

std::string replay_text(const Paths& inputs, const std::vector<Verdict>& verdicts) {
  std::string text;
  for (const size_t i : first_of_each_bug(verdicts)) {
    const Failure& failure = *verdicts[i].failure;
    text += fmt::format("Bug {}: {}\n", failure.id, failure.title());
    for (const std::string& part : {failure.report, source_text(failure)}) {
      if (!part.empty()) text += part + '\n';
    }
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Verdict& verdict = verdicts[i];
    if (!verdict.failure) continue;
    text += fmt::format("{}: {}{}\n", printable(inputs[i].native()), verdict.failure->title(),
                        verdict.is_only_instrumented() ? ", only in the instrumented build" : "");
  }
  const size_t crashes = std::ranges::count_if(verdicts, &Verdict::crashed);
  const size_t hangs = std::ranges::count_if(verdicts, &Verdict::hung);
  return text + fmt::format("{}: {} passed, {} crashed, {} hung.\n",
                            counted(inputs.size(), "input"),
                            grouped_digits(inputs.size() - crashes - hangs),
                            grouped_digits(crashes), grouped_digits(hangs));
}

}  // namespace

bool replay_inputs(const ReplayOptions& options) {
  Paths inputs;
  for (const std::filesystem::path& path : options.inputs) add_inputs(path, inputs);
  // A check that passes because its folder is empty would go unnoticed.
  if (inputs.empty())
    throw Error("there is no input in {}.", printable(options.inputs[0].native()));
  for (const std::filesystem::path& input : inputs) {
    std::error_code absent;
    if (!equivalent(input, options.input_file, absent)) continue;
    throw Error("{} is both an input and the file that -f names. Give a copy of it.",
                printable(input.native()));
  }

  Judge judge({subject_under(options.target, {.input_file = options.input_file}, options.runs)},
              options.runs);
  std::vector<Verdict> verdicts(inputs.size());
  in_parallel(inputs.size(), judge.jobs(), "Replayed", [&](size_t i) {
    verdicts[i] = judge.judge(inputs[i], {.needs_checks = options.is_strict});
  });
  check_that_it_started(verdicts);
  print_now(options.json ? replay_json(inputs, verdicts) : replay_text(inputs, verdicts));
  return std::ranges::any_of(verdicts, [](const Verdict& each) { return each.failure != nullptr; });
}

}  // namespace adarare::triage
