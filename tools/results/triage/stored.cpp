#include "tools/results/triage/stored.h"

#include <algorithm>
#include <charconv>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::triage {
namespace {

using Strings = std::vector<std::string>;

constexpr size_t kLargestFindings = 256 << 20;

// `bugs` holds only what it did in the first release: the crashes that still happen.
constexpr std::array kBugLists = {"bugs", "hangs", "closed"};

const char* list_of(const Bug& bug) {
  return kBugLists[!bug.still_fails() ? 2 : bug.failure.is_hang() ? 1 : 0];
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json number_or_null(uint64_t number) { return number == 0 ? Json() : Json(number); }
std::string hash_text(uint64_t hash) { return fmt::format("{:016x}", hash); }

Json frame_json(const Frame& frame) {
  return {{"function", text_or_null(frame.function)},
          {"file", text_or_null(frame.file)},
          {"line", number_or_null(frame.line)}};
}

Json stack_json(const Stack& stack) {
  Json json = Json::array();
  for (const Frame& frame : stack) json.push_back(frame_json(frame));
  return json;
}

Json tally_json(const Tally& tally) {
  return {{"same", tally.same},
          {"fixed", tally.fixed},
          {"hang", tally.hang},
          {"elsewhere", tally.elsewhere}};
}

Json bug_json(const Bug& bug) {
  Json json = failure_json(bug.failure);
  json.update({{"id", bug.id},
               {"state", bug.state_name()},
               {"known_inputs", tally_json(bug.tally)},
               {"became", bug.became},
               {"earlier_ids", bug.earlier_ids},
               {"notes", bug.notes},
               {"doubt", text_or_null(bug.doubt)},
               {"harnesses", bug.harnesses},
               {"harness", text_or_null(bug.harness)},
               {"build", text_or_null(bug.build)},
               {"only_instrumented", bug.only_instrumented},
               {"count", bug.inputs.size()},
               {"first_seen_unix_ms", bug.first_seen_unix_ms},
               {"first_seen_run_time_ms", or_null(bug.first_seen_run_time_ms)},
               {"reproducer", bug.reproducer},
               {"reproducer_size", bug.reproducer_size},
               {"minimized", text_or_null(bug.minimized)},
               {"minimized_size", bug.minimized_size},
               {"is_minimal", bug.is_minimal},
               {"markdown", text_or_null(bug.markdown)},
               {"command", bug.command},
               {"inputs", bug.inputs}});
  Strings hashes;
  std::ranges::transform(bug.input_hashes, std::back_inserter(hashes), hash_text);
  json["tracking"] = {
      {"signature", bug.failure.id},
      {"function_line", bug.failure.stack.empty() ? 0 : bug.failure.stack[0].function_line},
      {"needs_checks", bug.needs_checks},
      {"view", bug.view},
      {"program_hash", hash_text(bug.program_hash)},
      {"input_hashes", hashes}};
  return json;
}

// The default for a key that is null, or that the first release did not write.
template <typename Value>
Value field(const Json& json, const char* key, Value otherwise = {}) {
  return json.contains(key) && !json[key].is_null() ? json[key].get<Value>() : otherwise;
}

template <typename Enum, size_t Count>
Enum named(const std::array<std::string_view, Count>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

uint64_t hash_from(const std::string& text) {
  uint64_t hash = 0;
  std::from_chars(text.data(), text.data() + text.size(), hash, 16);
  return hash;
}

Stack stack_from(const Json& json) {
  Stack stack;
  for (const Json& frame : json) {
    stack.push_back(
        {frame.at("function"), field<std::string>(frame, "file"), field<uint64_t>(frame, "line")});
  }
  return stack;
}

Tally tally_from(const Json& json) {
  return {field<uint64_t>(json, "same"), field<uint64_t>(json, "fixed"),
          field<uint64_t>(json, "hang"), field<uint64_t>(json, "elsewhere")};
}

Failure failure_from(const Json& json) {
  const Json access = field<Json>(json, "access");
  Failure failure = {
      .fault = json.at("fault"),
      .reporter = field<std::string>(json, "reporter"),
      .message = json.at("message"),
      .access = {field<std::string>(access, "kind"), field<uint64_t>(access, "size")},
      .stack = stack_from(json.at("stack")),
      .allocated = stack_from(field<Json>(json, "allocated_stack")),
      .freed = stack_from(field<Json>(json, "freed_stack")),
      .report = field<std::string>(json, "report"),
      .severity = {named<Level>(kLevelNames, field<std::string>(json, "severity")),
                   field<std::string>(json, "severity_reason")}};
  for (const Json& line : field<Json>(json, "source")) {
    failure.source.push_back({line.at("line"), line.at("text")});
  }
  return failure;
}

Bug bug_from(const Json& json) {
  const Json tracking = field<Json>(json, "tracking");
  const Json& run_time = json.at("first_seen_run_time_ms");
  Bug bug = {.id = field<std::string>(json, "id"),
             .failure = failure_from(json),
             .state = named<State>(kStateNames, field<std::string>(json, "state")),
             .tally = tally_from(field<Json>(json, "known_inputs")),
             .became = field<Strings>(json, "became"),
             .earlier_ids = field<Strings>(json, "earlier_ids"),
             .notes = field<Strings>(json, "notes"),
             .doubt = field<std::string>(json, "doubt"),
             .harnesses = field<Strings>(json, "harnesses"),
             .harness = field<std::string>(json, "harness"),
             .build = field<std::string>(json, "build"),
             .only_instrumented = field<bool>(json, "only_instrumented"),
             .needs_checks = field<bool>(tracking, "needs_checks"),
             .view = field<std::string>(tracking, "view"),
             .program_hash = hash_from(field<std::string>(tracking, "program_hash")),
             .first_seen_unix_ms = json.at("first_seen_unix_ms"),
             .first_seen_run_time_ms =
                 run_time.is_null() ? std::nullopt : std::optional(run_time.get<uint64_t>()),
             .reproducer = json.at("reproducer"),
             .reproducer_size = json.at("reproducer_size"),
             .minimized = field<std::string>(json, "minimized"),
             .minimized_size = field<uint64_t>(json, "minimized_size"),
             .is_minimal = field<bool>(json, "is_minimal"),
             .markdown = field<std::string>(json, "markdown"),
             .command = json.at("command"),
             .inputs = json.at("inputs").get<Strings>()};
  // An id names files, so nothing else may pass for one.
  if (bug.id.empty() || bug.id.find_first_not_of("0123456789abcdef") != std::string::npos) {
    bug.id = id_from(bug.failure.title() + bug.reproducer);
  }
  bug.failure.id = field(tracking, "signature", bug.id);
  if (!bug.failure.stack.empty()) {
    bug.failure.stack[0].function_line = field<uint64_t>(tracking, "function_line");
  }
  for (const std::string& hash : field<Strings>(tracking, "input_hashes")) {
    bug.input_hashes.insert(hash_from(hash));
  }
  return bug;
}

}  // namespace

Json failure_json(const Failure& failure) {
  const Access& access = failure.access;
  Json json = {{"id", failure.id}, {"fault", failure.fault}};
  json.update(frame_json(failure.stack.empty() ? Frame() : failure.stack.front()));
  json.update({{"message", failure.message},
               {"reporter", text_or_null(failure.reporter)},
               {"access", access.kind.empty()
                              ? Json()
                              : Json{{"kind", access.kind}, {"size", number_or_null(access.size)}}},
               {"severity", failure.severity.name()},
               {"severity_reason", failure.severity.reason},
               {"stack", stack_json(failure.stack)},
               {"allocated_stack", stack_json(failure.allocated)},
               {"freed_stack", stack_json(failure.freed)},
               {"report", failure.report},
               {"source", Json::array()}});
  for (const auto& [number, text] : failure.source) {
    json["source"].push_back({{"line", number}, {"text", text}});
  }
  return json;
}

std::string findings_json(const Findings& findings) {
  Json json = {{"format", kBugsFormat},
               {"crashes", findings.crashes},
               {"saved_hangs", findings.saved_hangs},
               {"slow", findings.slow},
               {"frames", findings.frames},
               {"known_inputs", tally_json(findings.tally)}};
  for (const char* list : kBugLists) json[list] = Json::array();
  for (const Bug& bug : findings.bugs) json[list_of(bug)].push_back(bug_json(bug));
  json["not_reproduced"] = Json::array();
  for (const auto& [input, reason] : findings.not_reproduced) {
    json["not_reproduced"].push_back({{"input", input}, {"reason", reason}});
  }
  return json_text(json);
}

std::optional<Findings> read_findings(const std::filesystem::path& out) {
  const std::filesystem::path file = out / kBugsFile;
  if (!std::filesystem::exists(file)) return std::nullopt;
  try {
    const Json json = Json::parse(decode_text(read_file(file, kLargestFindings)));
    if (json.at("format") != kBugsFormat) {
      throw NewerFindings("{} is from a newer AdaRare. Use that release, or move the file away.",
                          file.string());
    }
    Findings findings = {.crashes = json.at("crashes"),
                         .saved_hangs = field<uint64_t>(json, "saved_hangs"),
                         .slow = field<uint64_t>(json, "slow"),
                         .frames = json.at("frames"),
                         .tally = tally_from(field<Json>(json, "known_inputs"))};
    for (const char* list : kBugLists) {
      for (const Json& bug : field<Json>(json, list)) findings.bugs.push_back(bug_from(bug));
    }
    for (const Json& entry : json.at("not_reproduced")) {
      findings.not_reproduced.push_back({entry.at("input"), entry.at("reason")});
    }
    return findings;
  } catch (const Json::exception&) {
    throw Error("{} is damaged. Run `adarare triage` again.", file.string());
  }
}

}  // namespace adarare::triage
