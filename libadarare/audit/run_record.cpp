#include "libadarare/audit/run_record.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "libadarare/audit/files.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/json.h"
#include "libadarare/support/process.h"
#include "libadarare/support/text.h"

namespace adarare::audit {
namespace {

constexpr int kRunFormat = 1;
constexpr size_t kLargestRunRecord = 4 << 20;

// Runtimes mention the variables of the login and of the fuzzer, which belong to whoever replays.
bool may_be_recorded(const std::string& name) {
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
         std::ranges::none_of(kPrefixes, starts_it) && std::ranges::none_of(kSecrets, is_in_it);
}

// A program that reads a variable has its name among its strings, perhaps as the end of a longer
// one. It is read once, and a table of how the names end passes over nearly every string.
std::set<std::string> names_in(const std::filesystem::path& program,
                               const std::vector<std::string>& names) {
  const auto ending = [](std::string_view text) {
    return (text[text.size() - 2] & 0xff) << 8 | (text.back() & 0xff);
  };
  std::vector<bool> is_ending(1 << 16);
  size_t longest = 0;
  for (const std::string& name : names) {
    is_ending[ending(name)] = true;
    longest = std::max(longest, name.size());
  }
  std::set<std::string> found;
  const FileDescriptor file(names.empty() ? -1 : open(program.c_str(), O_RDONLY | O_CLOEXEC));
  // Each chunk follows the end of the one before.
  constexpr size_t kChunk = 1 << 16;
  std::string buffer(longest + kChunk, '\0');
  for (ssize_t count = 0; (count = read(file.get(), &buffer[longest], kChunk)) > 0;) {
    for (size_t at = longest; at < longest + count; ++at) {
      const std::string_view before(buffer.data(), at);
      if (buffer[at] != '\0' || !is_ending[ending(before)]) continue;
      for (const std::string& name : names) {
        if (before.ends_with(name)) found.insert(name);
      }
    }
    std::memmove(buffer.data(), &buffer[count], longest);
  }
  return found;
}

}  // namespace

bool bears_on_runs(std::string_view variable) {
  constexpr std::array kNames = {"AFL_CRASH_EXITCODE", "AFL_HANG_TMOUT",  "AFL_PRELOAD",
                                 "AFL_TARGET_ENV",     "LD_LIBRARY_PATH", "LD_PRELOAD"};
  return variable.ends_with("SAN_OPTIONS") || std::ranges::find(kNames, variable) != kNames.end();
}

void record_run(const std::filesystem::path& folder, const std::filesystem::path& program,
                RunLimits limits, const std::map<std::string, std::string>& given) {
  const std::string also = fmt::format(" {} ", get_variable(kAlsoRecordVariable));
  std::map<std::string, std::string> variables = given;
  std::vector<std::string> candidates;
  for (const std::string& entry : own_environment()) {
    const std::string name = entry.substr(0, entry.find('='));
    if (name.size() + 1 >= entry.size()) continue;
    if (bears_on_runs(name) || also.find(' ' + name + ' ') != std::string::npos) {
      variables.emplace(name, entry.substr(name.size() + 1));
    } else if (may_be_recorded(name)) {
      candidates.push_back(name);
    }
  }
  for (const std::string& name : names_in(program, candidates)) {
    variables.emplace(name, get_variable(name));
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
