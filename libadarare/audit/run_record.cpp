#include "libadarare/audit/run_record.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "libadarare/audit/files.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/json.h"
#include "libadarare/support/text.h"

namespace adarare::audit {
namespace {

constexpr int kRunFormat = 1;
constexpr size_t kLargestRunRecord = 4 << 20;

// A program that reads a variable has its name among its strings. Runtimes mention those of the
// login and of the fuzzer too, and they belong to whoever replays.
bool is_read_by(const std::filesystem::path& program, const std::string& name) {
  constexpr std::array kOfTheLogin = {"HOME", "HOSTNAME", "LOGNAME", "OLDPWD", "PATH",
                                      "PWD",  "SHELL",    "TERM",    "TMPDIR", "USER"};
  constexpr std::array kPrefixes = {"_", "AFL_", "ADARARE_", "ASAN_"};
  constexpr std::array kSecrets = {"auth", "cookie", "credential", "key",
                                   "pass", "proxy",  "secret",     "token"};
  const std::string lower = to_lower(name);
  const auto is_it = [&](const char* other) { return name == other; };
  const auto starts_it = [&](const char* prefix) { return name.starts_with(prefix); };
  const auto is_in_it = [&](const char* part) { return lower.find(part) != std::string::npos; };
  // A shorter name turns up in any machine code.
  return name.size() >= 4 && std::ranges::none_of(kOfTheLogin, is_it) &&
         std::ranges::none_of(kPrefixes, starts_it) && std::ranges::none_of(kSecrets, is_in_it) &&
         file_contains(program, name + '\0');
}

}  // namespace

bool bears_on_runs(std::string_view variable) {
  constexpr std::array kNames = {"AFL_CRASH_EXITCODE", "AFL_HANG_TMOUT",  "AFL_PRELOAD",
                                 "AFL_TARGET_ENV",     "LD_LIBRARY_PATH", "LD_PRELOAD"};
  return variable.ends_with("SAN_OPTIONS") || std::ranges::find(kNames, variable) != kNames.end();
}

void record_run(const std::filesystem::path& folder, const std::filesystem::path& program,
                RunLimits limits) {
  Json variables = Json::object();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    if (name.size() + 1 < text.size() && (bears_on_runs(name) || is_read_by(program, name))) {
      variables[name] = text.substr(name.size() + 1);
    }
  }
  try {
    replace_file(folder / kRunFile,
                 json_text({{"format", kRunFormat},
                            {"directory", std::filesystem::current_path().native()},
                            {"variables", variables},
                            {"timeout_ms", limits.timeout_ms},
                            {"memory_mb", limits.memory_mb}}));
  } catch (const std::runtime_error&) {
    forget_run(folder);
  }
}

void forget_run(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::remove(folder / kRunFile, ignored);
}

std::optional<RunRecord> read_run(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / kRunFile;
  if (!is_plain_file(file)) return std::nullopt;
  try {
    const Json json = Json::parse(decode_text(read_file(file, kLargestRunRecord)));
    if (json.at("format") != kRunFormat) {
      throw Error("{} is from a newer AdaRare. Use that release.", file.string());
    }
    return RunRecord{json.at("directory").get<std::string>(),
                     json.at("variables").get<std::map<std::string, std::string>>(),
                     {json.at("timeout_ms").get<int>(), json.at("memory_mb")}};
  } catch (const Json::exception&) {
    throw Error("{} is damaged. Remove it, and set the campaign's variables yourself.",
                file.string());
  }
}

}  // namespace adarare::audit
