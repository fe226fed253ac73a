#include "tools/results/triage/kept.h"

#include <algorithm>

#include "libadarare/support/dates.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "tools/results/triage/stored.h"

namespace adarare::triage {
namespace {

constexpr int kKeptFormat = 1;
constexpr const char* kKeptRecord = ".harness.json";

std::filesystem::path kept_folder(const std::filesystem::path& out, const std::string& harness) {
  return out / kBugsFolder / "kept" / harness;
}

std::vector<campaign::SavedInput> kept_with_prefix(const std::filesystem::path& folder,
                                                   std::string_view prefix) {
  std::vector<campaign::SavedInput> inputs;
  for (const auto& entry : campaign::list_folder(folder)) {
    if (!entry.path().filename().native().starts_with(prefix) || !entry.is_regular_file()) continue;
    inputs.push_back({.path = entry.path(),
                      .size = entry.file_size(),
                      .modified_ms = modified_ms(entry.path()).value_or(0)});
  }
  return inputs;
}

}  // namespace

void keep_inputs(const std::filesystem::path& out, const std::string& harness,
                 const std::vector<FailingInput>& inputs, const std::filesystem::path& program,
                 const campaign::Conditions& conditions) {
  if (inputs.empty()) return;
  const std::filesystem::path folder = kept_folder(out, harness);
  std::error_code reported_below;
  create_directories(folder, reported_below);
  if (!harness.empty()) {
    replace_file(folder / kKeptRecord,
                 json_text({{"format", kKeptFormat},
                            {"program", absolute(program).native()},
                            {"directory", std::filesystem::current_path().native()},
                            {"variables", conditions.variables},
                            {"timeout_ms", conditions.hang_ms},
                            {"memory_mb", or_null(conditions.memory_mb)}}));
  }
  for (const FailingInput& input : inputs) {
    const std::filesystem::path file =
        folder / fmt::format("{}-{:016x}", input.hangs ? "hang" : "crash", hash_bytes(input.bytes));
    if (!is_plain_file(file)) replace_file(file, input.bytes);
  }
}

std::vector<campaign::SavedInput> kept_crashes(const std::filesystem::path& out,
                                               const std::string& harness) {
  return kept_with_prefix(kept_folder(out, harness), "crash-");
}

std::vector<campaign::SavedInput> kept_hangs(const std::filesystem::path& out,
                                             const std::string& harness) {
  return kept_with_prefix(kept_folder(out, harness), "hang-");
}

std::vector<std::string> harnesses_with_kept_inputs(const std::filesystem::path& out) {
  const std::filesystem::path top = kept_folder(out, "");
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(top, absent)) {
    if (entry.path().filename() != kKeptRecord) continue;
    names.push_back(entry.path().parent_path().lexically_relative(top));
  }
  std::ranges::sort(names);
  return names;
}

campaign::RecordedRun kept_run(const std::filesystem::path& out, const std::string& harness) {
  const std::filesystem::path file = kept_folder(out, harness) / kKeptRecord;
  try {
    const Json json = Json::parse(campaign::text_or_nothing(file));
    if (json.at("format") != kKeptFormat) throw Error("{} is from a newer AdaRare", file.string());
    const std::string program = json.at("program");
    const std::filesystem::path folder = json.at("directory").get<std::string>();
    campaign::Conditions conditions = {
        .program = find_program(program),
        .variables = json.at("variables").get<std::map<std::string, std::string>>(),
        .hang_ms = json.at("timeout_ms")};
    std::error_code absent;
    if (is_directory(folder, absent) && !equivalent(folder, ".", absent))
      conditions.folder = folder;
    if (!json.at("memory_mb").is_null()) conditions.memory_mb = json["memory_mb"].get<uint64_t>();
    return {campaign::RecordedTarget{program}, conditions};
  } catch (const Json::exception&) {
    throw Error("{} is damaged", file.string());
  }
}

}  // namespace adarare::triage
