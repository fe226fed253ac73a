#include "tools/results/campaign/target.h"

#include <algorithm>
#include <charconv>
#include <string_view>

#include "libadarare/afl/programs/command_line.h"
#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/audit/checkpoint.h"
#include "libadarare/audit/files.h"
#include "libadarare/audit/run_record.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/text.h"
#include "tools/ensemble/share/view.h"
#include "tools/ensemble/store/folder.h"
#include "tools/results/campaign/campaign.h"

namespace adarare::campaign {
namespace {

// `cmdline` has the target's words, one a line.
std::vector<std::string> target_words(const Instance& instance) {
  const std::string text = text_or_nothing(instance.folder / "cmdline");
  const std::vector<std::string_view> lines = split_lines(text);
  return {lines.begin(), lines.end()};
}

// What afl-fuzz itself writes in `fuzzer_setup`.
struct Setup {
  std::map<std::string, std::string> variables;  // Those that bear on the target's runs.
  afl::FuzzArguments arguments;
};

// Each word is in single quotes, and a quote within one is spelt '"'"'.
std::vector<std::string> quoted_words(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char letter : trim(line)) {
    if (letter == quote) {
      quote = 0;
    } else if (quote != 0) {
      words.back() += letter;
    } else if (letter == ' ') {
      words.emplace_back();
    } else {
      quote = letter;
    }
  }
  return words;
}

Setup read_setup(const Instance& instance) {
  constexpr std::string_view kCommandMark = "# command line:";
  const std::string text = text_or_nothing(instance.folder / "fuzzer_setup");
  const size_t mark = text.find(kCommandMark);
  if (mark == std::string::npos) return {};
  const std::vector<std::string> words = quoted_words(text.substr(mark + kCommandMark.size()));
  Setup setup = {.arguments = afl::split_fuzz_arguments(std::span(words).subspan(1))};
  for (const std::string_view line : split_lines(std::string_view(text).substr(0, mark))) {
    const std::string_view name = line.substr(0, line.find('='));
    if (name.size() + 1 < line.size() && audit::bears_on_runs(name)) {
      setup.variables.emplace(name, line.substr(name.size() + 1));
    }
  }
  return setup;
}

// Plain afl-fuzz leaves an earlier run's record where it is.
std::optional<audit::RunRecord> current_record(const Instance& instance) {
  return library_ran_last(instance) ? audit::read_run(instance.folder) : std::nullopt;
}

// Where afl-fuzz may have been started, the likeliest first. A relative -o gives it away, even
// after the whole tree has been moved.
std::vector<std::filesystem::path> working_folders(const Instance& instance) {
  const std::filesystem::path out = std::filesystem::canonical(instance.folder).parent_path();
  const std::filesystem::path option = read_setup(instance).arguments.value_of('o').value_or("/");
  std::vector<std::filesystem::path> folders;
  if (option.is_relative()) {
    std::filesystem::path folder = out;
    for (const auto& part : option.lexically_normal()) {
      if (!part.empty() && part != "." && part != "..") folder = folder.parent_path();
    }
    folders.push_back(folder);
  }
  try {
    std::error_code absent;
    const auto record = current_record(instance);
    if (record && (option.is_absolute() ? is_directory(record->directory, absent)
                                        : equivalent(record->directory / option, out, absent))) {
      folders.insert(folders.begin(), record->directory);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): recorded_runs() reports it
  }
  folders.insert(folders.end(), {std::filesystem::current_path(), out.parent_path(), out});
  return folders;
}

std::optional<uint64_t> recorded_hash(const Instance& instance) {
  const std::string text = text_or_nothing(instance.folder / "target_hash");
  uint64_t hash = 0;
  if (text.starts_with("0x") &&
      std::from_chars(text.data() + 2, text.data() + text.size(), hash, 16).ec == std::errc()) {
    return hash;
  }
  if (!controller_ran_last(instance)) return std::nullopt;
  try {
    hash = audit::read_checkpoint(instance.folder / audit::kCheckpointFile).target;
  } catch (const Error&) {
    return std::nullopt;
  }
  return hash != 0 ? std::optional(hash) : std::nullopt;
}

std::optional<std::filesystem::path> locate(const RecordedTarget& target,
                                            const std::vector<std::filesystem::path>& folders) {
  const std::filesystem::path typed = target.program;
  std::vector<std::filesystem::path> candidates;
  if (!typed.has_parent_path()) {
    if (const auto on_path = find_program(target.program)) candidates.push_back(*on_path);
  }
  for (const auto& folder : folders) candidates.push_back((folder / typed).lexically_normal());
  const size_t as_typed = candidates.size();
  // A program that was moved is only believed if its hash says so.
  for (const auto& folder : folders) candidates.push_back(folder / typed.filename());

  std::optional<std::filesystem::path> first;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (!find_program(candidates[i].native())) continue;
    if (target.hash && hash_file(candidates[i]) == *target.hash) return candidates[i];
    if (!first && i < as_typed) first = candidates[i];
  }
  return first;
}

std::filesystem::path unless_current(const std::filesystem::path& folder) {
  std::error_code absent;
  return is_directory(folder, absent) && !equivalent(folder, ".", absent) ? folder : "";
}

RecordedRun instance_run(const Instance& instance) {
  const Setup setup = read_setup(instance);
  const afl::FuzzArguments& arguments = setup.arguments;
  RecordedRun run = {recorded_target(instance),
                     {.variables = setup.variables,
                      .input_file = arguments.value_of('f').value_or(""),
                      .extension = arguments.value_of('e').value_or(""),
                      .address_limit = arguments.address_limit()}};
  Conditions& conditions = run.conditions;
  std::optional<audit::RunRecord> record = current_record(instance);
  if (record) conditions.variables.merge(record->variables);

  const auto hang_setting = conditions.variables.extract("AFL_HANG_TMOUT");
  if (hang_setting) conditions.hang_ms = parse_number<int>(hang_setting.mapped()).value_or(1000);
  const uint64_t timeout_ms = afl::FuzzerStats(instance.folder).count("exec_timeout").value_or(0);
  conditions.hang_ms =
      std::max<int64_t>(conditions.hang_ms, std::min<uint64_t>(timeout_ms, INT32_MAX));

  if (!run.target) return run;
  const std::filesystem::path typed = run.target->program;
  std::vector<std::filesystem::path> folders = working_folders(instance);
  if (record) folders.push_back(record->directory);  // OUT alone may have been moved.
  const auto home = std::find_if(folders.begin(), folders.end(), [&](const auto& folder) {
    return find_program((folder / typed).native()).has_value();
  });
  const bool is_there = typed.has_parent_path() && home != folders.end();
  conditions.folder = unless_current(is_there ? *home : folders.front());
  conditions.program = is_there ? (*home / typed).lexically_normal() : run.target->location;
  return run;
}

RecordedRun shared_run(const Campaign& campaign) {
  const auto example = campaign.share->example_of(shared_name(campaign));
  if (!example) return {};
  const share::HarnessRecord& record = *example->record;
  const std::optional<std::filesystem::path> program = find_program(record.target);
  return {RecordedTarget{record.target, record.arguments, program},
          {.folder = unless_current(example->run->directory),
           .program = program,
           .variables = record.variables,
           .memory_mb = record.memory_mb,
           .hang_ms = record.timeout_ms}};
}

RecordedRun ensemble_run(const Campaign& campaign) {
  if (campaign.share) return shared_run(campaign);
  const store::Manifest manifest = store::read_manifest(campaign.folder);
  RecordedRun run = {
      recorded_target(campaign),
      {.folder = unless_current(manifest.directory), .program = find_program(manifest.target)}};
  if (const auto record = audit::read_run(campaign.folder)) {
    run.conditions.variables = record->variables;
    run.conditions.memory_mb = record->limits.memory_mb;
    run.conditions.hang_ms = record->limits.timeout_ms;
  }
  return run;
}

}  // namespace

std::optional<RecordedTarget> recorded_target(const Instance& instance) {
  const std::vector<std::string> words = target_words(instance);
  if (words.empty() || words[0].empty()) return std::nullopt;
  RecordedTarget target{words[0], {words.begin() + 1, words.end()}};
  target.hash = recorded_hash(instance);
  target.location = locate(target, working_folders(instance));
  return target;
}

std::optional<RecordedTarget> recorded_target(const Campaign& campaign) {
  if (campaign.share) return shared_run(campaign).target;
  if (campaign.kind == Kind::kEnsemble) {
    const store::Manifest manifest = store::read_manifest(campaign.folder);
    return RecordedTarget{manifest.target, manifest.arguments, find_program(manifest.target)};
  }
  for (const Instance& instance : campaign.instances) {
    if (auto target = recorded_target(instance)) return target;
  }
  return std::nullopt;
}

std::optional<RecordedTarget> measured_target(const Campaign& ensemble) {
  std::optional<RecordedTarget> target = recorded_target(ensemble);
  if (!target) return std::nullopt;
  target->program =
      ensemble.share
          ? ensemble.share->example_of(shared_name(ensemble)).value().record->measured_target
          : store::read_manifest(ensemble.folder).measured_target;
  target->location = find_program(target->program);
  return target;
}

std::vector<RecordedRun> recorded_runs(const Campaign& campaign) {
  if (campaign.kind == Kind::kEnsemble) return {ensemble_run(campaign)};
  std::vector<RecordedRun> runs;
  std::ranges::transform(campaign.instances, std::back_inserter(runs), instance_run);
  return runs;
}

}  // namespace adarare::campaign
