#include "libadarare/audit/snapshot.h"

#include <algorithm>

#include "libadarare/config/settings_json.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::audit {
namespace {

using config::Source;

constexpr size_t kLargestSnapshot = 64 << 20;

Source source_named(const std::string& name) {
  for (const Source source : {Source::kProfile, Source::kEnvironment, Source::kAflFuzz}) {
    if (config::source_name(source) == name) return source;
  }
  return Source::kDefault;
}

Json epoch_to_json(const Epoch& epoch) {
  return {{"epoch", epoch.number},
          {"first_window", epoch.first_window},
          {"model", epoch.fresh_model ? "fresh" : "carried"},
          {"version", epoch.version},
          {"host", epoch.host},
          {"settings", config::settings_json(epoch.settings)}};
}

Epoch epoch_from_json(const Json& json, const std::string& place) {
  Epoch epoch{.number = json.at("epoch").get<uint64_t>(),
              .first_window = json.at("first_window").get<uint64_t>(),
              .fresh_model = json.at("model") == "fresh",
              .version = json.at("version").get<std::string>(),
              .host = json.at("host").get<std::string>()};
  for (const auto& item : json.at("settings").items()) {
    const Json& value = item.value().at("value");
    if (value.is_null() || !epoch.settings.entries().contains(item.key())) continue;
    epoch.settings.set(item.key(), value.is_string() ? value.get<std::string>() : value.dump(),
                       source_named(item.value().at("source").get<std::string>()), place);
  }
  return epoch;
}

}  // namespace

bool continues_epoch(const Epoch& before, const Epoch& now) {
  const auto& entries = now.settings.entries();
  return before.version == now.version && before.host == now.host &&
         std::all_of(entries.begin(), entries.end(), [&](const auto& named) {
           const auto& old = before.settings.entry(named.first);
           return old.value == named.second.value ||
                  (old.source == Source::kAflFuzz && named.second.source == Source::kAflFuzz);
         });
}

std::vector<Epoch> read_snapshot(const std::filesystem::path& path) {
  try {
    const Json json = Json::parse(decode_text(read_file(path, kLargestSnapshot)));
    if (json.at("format") != kSnapshotFormat) {
      throw Error("{} has format {}, but this release reads only {}. Use a newer AdaRare.",
                  path.string(), json.at("format").dump(), kSnapshotFormat);
    }
    std::vector<Epoch> epochs;
    for (const Json& epoch : json.at("epochs")) {
      epochs.push_back(epoch_from_json(epoch, path.string()));
    }
    return epochs;
  } catch (const Json::exception& problem) {
    throw Error("{} is damaged: {}", path.string(), problem.what());
  }
}

void write_snapshot(const std::filesystem::path& path, const std::vector<Epoch>& epochs) {
  Json json = {{"format", kSnapshotFormat}, {"epochs", Json::array()}};
  for (const Epoch& epoch : epochs) json["epochs"].push_back(epoch_to_json(epoch));
  replace_file(path, json_text(json), Survives::kPowerCut);
}

}  // namespace adarare::audit
