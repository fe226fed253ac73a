// TARGET.options, in which an OSS-Fuzz project says how its harness is to be run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::harness {

inline constexpr size_t kLargestOptionsFile = 64 << 10;

struct OptionsFile {
  std::optional<std::filesystem::path> dictionary;
  std::optional<int64_t> max_len;
  std::optional<int64_t> timeout_s;
  std::optional<int64_t> rss_limit_mb;
  std::map<std::string, std::string> sanitizers;   // By variable, such as ASAN_OPTIONS.
  std::map<std::string, std::string> environment;  // [env]
  std::vector<std::string> unused;                 // Each as "[section] key".
};

// `bytes` are the contents of `file`, from whose folder relative paths start. Of two lines with
// the same key the later wins. Throws Error, naming the line, for one that cannot be read.
OptionsFile parse_options(std::string_view bytes, const std::filesystem::path& file);

}  // namespace adarare::harness
