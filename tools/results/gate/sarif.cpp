#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "libadarare/support/display.h"
#include "libadarare/support/installation.h"
#include "tools/results/gate/reports.h"

namespace adarare::gate {
namespace {

constexpr const char* kSarifSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// In a message, braces would make a placeholder and "](" a link.
Json sarif_message(std::string_view text) {
  std::string plain;
  for (const char letter : printable(text)) {
    if (letter == '(' && plain.ends_with(']')) plain += ' ';
    plain.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  }
  return {{"text", plain}};
}

std::string uri_of(std::string_view path) {
  std::string uri;
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain =
        std::isalnum(byte) != 0 || std::string_view("-._~/").find(letter) != std::string_view::npos;
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Json physical_location(const std::string& path, uint64_t line) {
  return {{"artifactLocation", {{"uri", uri_of(path)}, {"uriBaseId", "%SRCROOT%"}}},
          {"region", {{"startLine", std::max<uint64_t>(line, 1)}}}};
}

Json rule_json(const std::string& fault) {
  return {{"id", fault},
          {"shortDescription", sarif_message(fault)},
          {"fullDescription", sarif_message("A fuzzed input makes the program fail: " + fault)},
          {"help", sarif_message("The bug's report, in bugs/ of the output folder, has the input "
                                 "and the command that repeat it.")},
          {"properties", {{"tags", Json::array({"fuzzing"})}, {"precision", "very-high"}}}};
}

class ResultWriter {
 public:
  ResultWriter(const Outcome& outcome, const std::filesystem::path& repository)
      : outcome_(outcome), repository_(repository) {}

  Json result(const Finding& finding) const {
    const triage::Bug& bug = finding.bug;
    const bool is_accepted = finding.standing == Standing::kAccepted;
    const bool fails = finding.standing == Standing::kFails;
    Json json = {{"ruleId", bug.failure.fault},
                 {"level", fails         ? "error"
                           : is_accepted ? "note"
                                         : "warning"},
                 {"message", sarif_message(summary(finding))},
                 {"locations", Json::array({place_of(bug)})},
                 {"fingerprints", {{"adarareBugId/v1", bug.failure.id}}},
                 // GitHub follows an alert by this one alone.
                 {"partialFingerprints", {{"primaryLocationLineHash", bug.failure.id + ":1"}}},
                 {"baselineState", is_accepted ? "unchanged" : "new"},
                 {"suppressions", Json::array()},
                 {"properties",
                  {{"id", bug.id},
                   {"state", bug.state_name()},
                   {"severity", bug.failure.severity.name()},
                   {"harnesses", bug.harnesses}}}};
    if (is_accepted) {
      json["suppressions"].push_back({{"kind", "external"},
                                      {"status", "accepted"},
                                      {"justification", "The baseline names it."}});
    }
    add_stack("The failure", bug.failure.stack, json);
    add_stack("Where the memory was allocated", bug.failure.allocated, json);
    add_stack("Where the memory was freed", bug.failure.freed, json);
    add_code_flow(bug.failure.stack, json);
    return json;
  }

 private:
  static std::string summary(const Finding& finding) {
    const triage::Bug& bug = finding.bug;
    std::string text = bug.failure.fault;
    if (!bug.failure.stack.empty()) text += " in " + bug.failure.stack.front().function;
    if (!bug.harnesses.empty()) text += fmt::format(", from {}", fmt::join(bug.harnesses, ", "));
    if (finding.standing == Standing::kUnproven) {
      return fmt::format("{}. Bug {} is not counted. {}", text, bug.id, finding.why);
    }
    return fmt::format("{}. Bug {} is {}.", text, bug.id, finding.why);
  }

  Json location_of(const triage::Frame& frame) const {
    Json json = {
        {"message", sarif_message(frame.function)},
        {"logicalLocations", Json::array({{{"name", frame.function}, {"kind", "function"}}})}};
    if (const auto path = triage::path_below(repository_, frame.file)) {
      json["physicalLocation"] = physical_location(*path, frame.line);
    }
    return json;
  }

  // GitHub refuses a result without a file, so the program stands in for an unknown one.
  Json place_of(const triage::Bug& bug) const {
    for (const triage::Frame& frame : bug.failure.stack) {
      if (Json json = location_of(frame); json.contains("physicalLocation")) return json;
    }
    const auto own = std::ranges::find(outcome_.harnesses, bug.harness, &HarnessOutcome::name);
    const std::filesystem::path program =
        own != outcome_.harnesses.end() ? own->program : std::filesystem::path(bug.harness);
    return {{"physicalLocation",
             physical_location(
                 triage::path_below(repository_, program).value_or(program.filename()), 1)}};
  }

  void add_stack(const char* title, const triage::Stack& stack, Json& result) const {
    Json frames = Json::array();
    for (const triage::Frame& frame : stack) frames.push_back({{"location", location_of(frame)}});
    if (frames.empty()) return;
    result["stacks"].push_back({{"message", sarif_message(title)}, {"frames", frames}});
  }

  // GitHub shows code flows, and not stacks.
  void add_code_flow(const triage::Stack& stack, Json& result) const {
    Json steps = Json::array();
    for (const triage::Frame& frame : stack) {
      const Json step = {{"location", location_of(frame)}};
      if (step["location"].contains("physicalLocation")) steps.insert(steps.begin(), step);
    }
    if (steps.size() < 2) return;
    Json flow;
    flow["threadFlows"].push_back({{"locations", steps}});
    result["codeFlows"].push_back(flow);
  }

  const Outcome& outcome_;
  const std::filesystem::path& repository_;
};

Json invocation_json(const Outcome& outcome) {
  Json notifications = Json::array();
  for (const std::string& problem : outcome.all_problems()) {
    notifications.push_back({{"level", "error"}, {"message", sarif_message(problem)}});
  }
  const bool is_sound = notifications.empty();
  for (const std::string& note : outcome.all_notes()) {
    notifications.push_back({{"level", "note"}, {"message", sarif_message(note)}});
  }
  return {{"executionSuccessful", is_sound}, {"toolExecutionNotifications", notifications}};
}

}  // namespace

std::string sarif_report(const Outcome& outcome, const std::filesystem::path& repository) {
  const ResultWriter writer(outcome, repository);
  std::set<std::string> faults;
  Json results = Json::array();
  for (const Finding& finding : outcome.findings) {
    faults.insert(finding.bug.failure.fault);
    results.push_back(writer.result(finding));
  }
  Json driver = {{"name", "AdaRare"}, {"version", product_version()}, {"rules", Json::array()}};
  for (const std::string& fault : faults) driver["rules"].push_back(rule_json(fault));
  const Json run = {{"tool", {{"driver", driver}}},
                    {"invocations", Json::array({invocation_json(outcome)})},
                    {"results", results}};
  return json_text({{"$schema", kSarifSchema}, {"version", "2.1.0"}, {"runs", Json::array({run})}});
}

}  // namespace adarare::gate
