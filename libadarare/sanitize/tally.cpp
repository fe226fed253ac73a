#include "libadarare/sanitize/tally.h"

#include "libadarare/audit/files.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/json.h"
#include "libadarare/support/text.h"

namespace adarare::sanitize {

void write_tally(const std::filesystem::path& instance, const Tally& tally) {
  Json faults = Json::array();
  for (const Fault& fault : tally.faults.all()) {
    faults.push_back({{"build", fault.build},
                      {"name", fault.name},
                      {"site", fault.site},
                      {"stack", fault.stack}});
  }
  const Json json = {{"format", Tally::kFormat}, {"builds", tally.builds},
                     {"warning", tally.warning}, {"runs", tally.runs},
                     {"seconds", tally.seconds}, {"target", tally.target},
                     {"faults", faults}};
  replace_file(instance / audit::kSanitizerTallyFile, json_text(json));
}

std::optional<Tally> read_tally(const std::filesystem::path& instance) {
  constexpr size_t kLargestTally = 16 << 20;
  const std::filesystem::path path = instance / audit::kSanitizerTallyFile;
  if (!is_plain_file(path)) return std::nullopt;
  try {
    const Json json = Json::parse(decode_text(read_file(path, kLargestTally)));
    if (json.at("format") != Tally::kFormat) {
      throw Error("{} has format {}, but this release reads only {}. Use a newer AdaRare.",
                  path.string(), json.at("format").dump(), Tally::kFormat);
    }
    Tally tally = {json.at("builds").get<std::vector<std::string>>(), json.at("warning"),
                   json.at("runs"), json.at("seconds"), json.at("target")};
    for (const Json& fault : json.at("faults"))
      tally.faults.add({fault.at("build"), fault.at("name"), fault.at("site"), fault.at("stack")});
    return tally;
  } catch (const Json::exception& problem) {
    throw Error("{} is damaged: {}", path.string(), problem.what());
  }
}

}  // namespace adarare::sanitize
