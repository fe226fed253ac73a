#include "tools/results/triage/stored.h"

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/json.h"

namespace adarare::triage {
namespace {

constexpr size_t kLargestFindings = 256 << 20;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json frame_json(const Frame& frame) {
  return {{"function", text_or_null(frame.function)},
          {"file", text_or_null(frame.file)},
          {"line", frame.line == 0 ? Json() : Json(frame.line)}};
}

Json bug_json(const Bug& bug) {
  Json json = {{"fault", bug.fault}};
  json.update(frame_json(bug.stack.empty() ? Frame() : bug.stack.front()));
  json.update({{"count", bug.inputs.size()},
               {"first_seen_unix_ms", bug.first_seen_unix_ms},
               {"first_seen_run_time_ms", or_null(bug.first_seen_run_time_ms)},
               {"reproducer", bug.reproducer},
               {"reproducer_size", bug.reproducer_size},
               {"command", bug.command},
               {"message", bug.message},
               {"stack", Json::array()},
               {"inputs", bug.inputs}});
  for (const Frame& frame : bug.stack) json["stack"].push_back(frame_json(frame));
  return json;
}

template <typename Value>
std::optional<Value> unless_null(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<Value>());
}

Bug bug_from(const Json& json) {
  Bug bug = {.fault = json.at("fault"),
             .message = json.at("message"),
             .first_seen_unix_ms = json.at("first_seen_unix_ms"),
             .first_seen_run_time_ms = unless_null<uint64_t>(json.at("first_seen_run_time_ms")),
             .reproducer = json.at("reproducer"),
             .reproducer_size = json.at("reproducer_size"),
             .command = json.at("command"),
             .inputs = json.at("inputs").get<std::vector<std::string>>()};
  for (const Json& frame : json.at("stack")) {
    bug.stack.push_back({frame.at("function"),
                         unless_null<std::string>(frame.at("file")).value_or(""),
                         unless_null<uint64_t>(frame.at("line")).value_or(0)});
  }
  return bug;
}

}  // namespace

std::string findings_json(const Findings& findings) {
  Json json = {{"format", kBugsFormat},
               {"crashes", findings.crashes},
               {"frames", findings.frames},
               {"bugs", Json::array()},
               {"not_reproduced", Json::array()}};
  for (const Bug& bug : findings.bugs) json["bugs"].push_back(bug_json(bug));
  for (const auto& [input, reason] : findings.not_reproduced) {
    json["not_reproduced"].push_back({{"input", input}, {"reason", reason}});
  }
  return json_text(json);
}

std::optional<Findings> read_findings(const std::filesystem::path& out) {
  const std::filesystem::path file = out / kBugsFile;
  if (!std::filesystem::exists(file)) return std::nullopt;
  try {
    const Json json = Json::parse(read_file(file, kLargestFindings));
    if (json.at("format") != kBugsFormat) {
      throw Error("{} is from a newer AdaRare. Run `adarare triage` again.", file.string());
    }
    Findings findings = {.crashes = json.at("crashes"), .frames = json.at("frames")};
    for (const Json& bug : json.at("bugs")) findings.bugs.push_back(bug_from(bug));
    for (const Json& entry : json.at("not_reproduced")) {
      findings.not_reproduced.push_back({entry.at("input"), entry.at("reason")});
    }
    return findings;
  } catch (const Json::exception&) {
    throw Error("{} is damaged. Run `adarare triage` again.", file.string());
  }
}

}  // namespace adarare::triage
