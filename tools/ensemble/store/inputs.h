// The list of stored inputs: when each was first seen, and by which engine.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/support/csv.h"

namespace adarare::store {

enum class Kind : uint8_t { kCorpus, kCrash, kHang };

// The folder of each kind, which is also its name in the list.
inline constexpr std::array<std::string_view, 3> kKindFolders = {"corpus", "crashes", "hangs"};

// An input's file is named by the hash of its contents, as 16 hexadecimal digits.
std::filesystem::path input_path(const std::filesystem::path& out, Kind kind, uint64_t hash);
std::optional<uint64_t> hash_in_name(std::string_view name);

struct Origin {
  std::string engine;     // empty for a seed
  std::string instance;   // its folder's name
  uint64_t dispatch = 0;  // as in the decision log; 0 outside any turn
  int64_t time_ms = 0;

  bool operator==(const Origin&) const = default;
};

struct InputRecord {
  Kind kind = Kind::kCorpus;
  uint64_t hash = 0;
  Origin origin;

  bool operator==(const InputRecord&) const = default;
};

// Reads a row at a time, in the order of storing, also while the ensemble runs. A file is complete
// before its row appears. Throws Error for a damaged list.
class InputReader {
 public:
  explicit InputReader(const std::filesystem::path& out);

  bool next(InputRecord& record);

 private:
  CsvReader table_;
  std::vector<size_t> cells_;
};

constexpr const char* kInputsHeader = "time_ms,engine,instance,dispatch,folder,name";

std::string inputs_row(const InputRecord& record);

}  // namespace adarare::store
