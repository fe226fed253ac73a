#include "libadarare/audit/batch_tally.h"

#include "libadarare/audit/files.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/json.h"
#include "libadarare/support/text.h"

namespace adarare::audit {
namespace {

constexpr size_t kLargestTally = 1 << 20;
// No campaign comes near this, and below it a sum with afl-fuzz's count cannot overflow.
constexpr uint64_t kMostExecutions = 1'000'000'000'000'000'000;

// The JSON library would convert a negative number or a fraction without a word.
uint64_t tallied_count(const Json& json, const char* key, const std::filesystem::path& path) {
  const Json& count = json.at(key);
  if (!count.is_number_unsigned() || count.get<uint64_t>() > kMostExecutions) {
    throw Error("{} is damaged: {} is not a count.", path.string(), key);
  }
  return count.get<uint64_t>();
}

}  // namespace

void write_batch_tally(const std::filesystem::path& instance, const BatchTally& tally) {
  const Json json = {{"format", kBatchTallyFormat},
                     {"executions", tally.executions},
                     {"unknown_to_afl", tally.unknown_to_afl},
                     {"state", tally.state}};
  replace_file(instance / kBatchTallyFile, json_text(json));
}

std::optional<BatchTally> read_batch_tally(const std::filesystem::path& instance) {
  const std::filesystem::path path = instance / kBatchTallyFile;
  if (!is_plain_file(path)) return std::nullopt;
  try {
    const Json json = Json::parse(decode_text(read_file(path, kLargestTally)));
    if (const uint64_t format = tallied_count(json, "format", path); format != kBatchTallyFormat) {
      throw Error("{} has format {}, but this release reads only {}. Use a newer AdaRare.",
                  path.string(), format, kBatchTallyFormat);
    }
    return BatchTally{.executions = tallied_count(json, "executions", path),
                      .unknown_to_afl = tallied_count(json, "unknown_to_afl", path),
                      .state = json.at("state").get<std::string>()};
  } catch (const Json::exception& problem) {
    throw Error("{} is damaged: {}", path.string(), problem.what());
  }
}

}  // namespace adarare::audit
