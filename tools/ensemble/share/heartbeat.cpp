#include "tools/ensemble/share/heartbeat.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "libadarare/support/text.h"

namespace adarare::share {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(HarnessRecord, name, target, arguments,
                                                measured_target, build, variables, timeout_ms,
                                                memory_mb, turns, executions, fuzzing_ms, new_edges,
                                                edges)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Heartbeat, format, version, node, host, directory,
                                                workers, period_ms, run_ms, unix_ms, ending,
                                                harnesses)

namespace {

constexpr size_t kLargestHeartbeat = 16 << 20;

bool is_sound(const Heartbeat& heartbeat) {
  const auto is_sound_record = [](const HarnessRecord& record) {
    return is_harness_name(record.name) && is_time(record.timeout_ms) && is_time(record.fuzzing_ms);
  };
  return is_node_name(heartbeat.node) && is_time(heartbeat.period_ms) &&
         is_time(heartbeat.run_ms) && is_time(heartbeat.unix_ms) &&
         std::ranges::all_of(heartbeat.harnesses, is_sound_record);
}

// Nothing if it has been replaced since the listing, or is not sound.
std::optional<Heartbeat> read_heartbeat(Reader& reader, const std::string& name) {
  const std::filesystem::path file = reader.folder() / kHeartbeats.folder / name;
  try {
    if (is_plain_file(file)) return parse_heartbeat(read_file(file, kLargestHeartbeat));
  } catch (const Error& fault) {
    if (is_plain_file(file)) reader.skip(kHeartbeats, name, fault.what());
  }
  return std::nullopt;
}

}  // namespace

std::string heartbeat_text(const Heartbeat& heartbeat) {
  return nlohmann::json(heartbeat).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) +
         '\n';
}

Heartbeat parse_heartbeat(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(decode_text(text));
    if (const int format = json.at("format"); format > Heartbeat().format) {
      throw Error("it is in format {}, which needs a later AdaRare", format);
    }
    if (auto heartbeat = json.get<Heartbeat>(); is_sound(heartbeat)) return heartbeat;
  } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch): reported below
  }
  throw Error("it is corrupt or cut short");
}

// A second listing shows the successor of any that was replaced during the first.
std::vector<Heartbeat> read_heartbeats(Reader& reader) {
  std::map<uint64_t, std::pair<uint64_t, Heartbeat>> latest;  // by run, with its number
  for (int listings = 0; listings < 2; ++listings) {
    for (const std::string& name : reader.list(kHeartbeats)) {
      const FileName parsed = parse_name(kHeartbeats, name).value();
      const auto known = latest.find(parsed.run);
      if (known != latest.end() && known->second.first >= parsed.number) continue;
      if (std::optional<Heartbeat> heartbeat = read_heartbeat(reader, name)) {
        latest[parsed.run] = {parsed.number, std::move(*heartbeat)};
      }
    }
  }
  std::vector<Heartbeat> heartbeats;
  heartbeats.reserve(latest.size());
  for (auto& [run, numbered] : latest) heartbeats.push_back(std::move(numbered.second));
  std::ranges::stable_sort(heartbeats, {}, &Heartbeat::start_unix_ms);
  return heartbeats;
}

}  // namespace adarare::share
