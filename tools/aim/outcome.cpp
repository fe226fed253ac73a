#include "tools/aim/outcome.h"

#include <algorithm>
#include <array>

#include "libadarare/exec/fork_server.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/scratch_folder.h"
#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/triage/subject.h"

namespace adarare::aim {
namespace {

// Over several harnesses, the greatest stands.
enum Fate : uint8_t { kNoCode, kDidNotRun, kUnknown, kRan };
using Fates = std::vector<std::vector<Fate>>;  // by subject and line

bool has_any(const Impact::Code& code, const std::vector<bool>& blocks) {
  return std::ranges::any_of(code.blocks, [&](binary::BlockId block) { return blocks[block]; });
}

void raise(Fates& fates, const Impact::Code& code, Fate fate) {
  Fate& known = fates[code.subject][code.line];
  known = std::max(known, fate);
}

// It stops once each of the harness's lines is known to have run, in it or in another.
void replay(const campaign::Campaign& part, const Aimed& aimed, Fates& fates,
            const harness::Say& say) {
  const std::vector<Impact::Code>& lines = aimed.impact.code;
  const auto is_settled = [&](const Impact::Code& code) {
    return fates[code.subject][code.line] == kRan;
  };
  if (std::ranges::all_of(lines, is_settled)) return;

  const std::vector<campaign::RecordedRun> runs = campaign::recorded_runs(part);
  const campaign::Conditions conditions =
      runs.empty() ? campaign::Conditions() : runs[0].conditions;
  exec::Target target =
      triage::target_under(aimed.harness.target, conditions, {.timeout_ms = conditions.hang_ms});
  const std::optional<binary::LineTable> table = binary::read_line_table(target.program);
  const auto fits = [&](const Impact::Code& code) {
    return table && std::ranges::max(code.blocks) < table->blocks().size();
  };
  if (!table || !std::ranges::all_of(lines, fits)) throw Error("it has been built again");

  // AFL++ counts nothing in a function that a deny list leaves out.
  std::vector<bool> has_run(table->blocks().size());
  std::vector<bool> is_counted = has_run;
  std::vector<binary::BlockId> marked;
  for (const auto& block : table->blocks()) table->mark_run(block.id, is_counted, marked);
  for (const Impact::Code& code : lines) {
    if (!has_any(code, is_counted)) raise(fates, code, kUnknown);
  }

  std::vector<campaign::SavedInput> inputs = campaign::saved_corpus(part);
  std::ranges::copy(campaign::saved_crashes(part), std::back_inserter(inputs));
  say(fmt::format("replaying up to {} on {}, to see which changed lines ran",
                  counted(inputs.size(), "input"), printable(target.program.filename().native())));
  const ScratchFolder scratch;
  triage::refuse_to_share_input_file(part, target);
  const triage::BorrowedFile borrowed(target.input_file);
  if (!target.input_name.empty()) target.input_file = scratch.path() / target.input_name;
  exec::ForkServer server(target, scratch.path(), {});
  for (const campaign::SavedInput& input : inputs) {
    server.run(read_file(input.path, SIZE_MAX));
    marked.clear();
    exec::for_each_hit(server.trace(),
                       [&](exec::EdgeId id, uint8_t) { table->mark_run(id, has_run, marked); });
    if (marked.empty()) continue;
    for (const Impact::Code& code : lines) {
      if (has_any(code, has_run)) raise(fates, code, kRan);
    }
    if (std::ranges::all_of(lines, is_settled)) return;
  }
}

// Such as "3-5, 9, removal before 12". Empty if no line has that fate.
std::string list_lines(const Subject& subject, const std::vector<Fate>& fates, Fate fate) {
  std::string text;
  const std::vector<ChangedLine>& lines = subject.lines;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    if (fates[first] != fate) continue;
    while (!lines[first].is_removal && last + 1 < lines.size() && fates[last + 1] == fate &&
           !lines[last + 1].is_removal && lines[last + 1].number == lines[last].number + 1) {
      ++last;
    }
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ",
                        lines[first].is_removal ? "removal before " : "", lines[first].number);
    if (last > first) text += fmt::format("-{}", lines[last].number);
  }
  return text;
}

std::string summarise(const std::vector<Subject>& subjects, const Fates& fates) {
  constexpr std::array<std::pair<Fate, const char*>, 4> kTitles = {{{kRan, "ran"},
                                                                    {kDidNotRun, "did not run"},
                                                                    {kNoCode, "no code"},
                                                                    {kUnknown, "cannot tell"}}};
  std::array<size_t, kTitles.size()> counts{};
  std::string details;
  for (const auto& [fate, title] : kTitles) {
    for (size_t index = 0; index < subjects.size(); ++index) {
      counts.at(fate) += std::ranges::count(fates[index], fate);
      const std::string lines = list_lines(subjects[index], fates[index], fate);
      if (lines.empty()) continue;
      details += fmt::format("\n  {:<11}  {}: {}", title,
                             printable(subjects[index].file.path.native()), lines);
    }
  }
  return fmt::format(
      "of the changed lines, {} ran, {} did not, and {} had no code in any harness{}{}",
      grouped_digits(counts[kRan]), grouped_digits(counts[kDidNotRun]),
      grouped_digits(counts[kNoCode]),
      counts[kUnknown] == 0
          ? ""
          : fmt::format("; of {} it cannot be told", grouped_digits(counts[kUnknown])),
      details);
}

}  // namespace

std::string describe_outcome(const std::vector<Subject>& subjects, const std::vector<Aimed>& fuzzed,
                             const std::filesystem::path& out, const harness::Say& say) {
  Fates fates;
  for (const Subject& subject : subjects) fates.emplace_back(subject.lines.size(), kNoCode);
  std::optional<campaign::Campaign> whole;
  for (const Aimed& aimed : fuzzed) {
    for (const size_t subject : aimed.impact.hidden) {
      for (Fate& fate : fates[subject]) fate = std::max(fate, kUnknown);
    }
    for (const Impact::Code& code : aimed.impact.code) raise(fates, code, kDidNotRun);
    if (aimed.impact.code.empty()) continue;
    try {
      if (!whole) whole = campaign::open_campaign(out);
      for (const campaign::Campaign& part : campaign::parts_of(*whole)) {
        if (part.name == aimed.harness.name) replay(part, aimed, fates, say);
      }
    } catch (const Error& cause) {
      say(fmt::format("cannot replay {}: {}", printable(aimed.harness.target.front()),
                      cause.what()));
      for (const Impact::Code& code : aimed.impact.code) raise(fates, code, kUnknown);
    }
  }
  return summarise(subjects, fates);
}

}  // namespace adarare::aim
