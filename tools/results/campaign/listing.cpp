#include "tools/results/campaign/listing.h"

#include <algorithm>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::campaign {

std::vector<std::filesystem::directory_entry> list_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  const std::filesystem::directory_iterator first(folder, failure);
  if (failure == std::errc::no_such_file_or_directory || failure == std::errc::not_a_directory) {
    return {};
  }
  if (failure) {
    throw Error(
        "cannot read {}: {}. afl-fuzz keeps its folders private, so run this as the user "
        "who ran it.",
        folder.string(), failure.message());
  }
  std::vector<std::filesystem::directory_entry> entries(first, {});
  std::sort(entries.begin(), entries.end(), [](const auto& left, const auto& right) {
    return left.path().native() < right.path().native();
  });
  return entries;
}

std::string text_or_nothing(const std::filesystem::path& file) {
  constexpr size_t kLongestCommandLine = 4 << 20;
  std::error_code absent;
  if (!std::filesystem::is_regular_file(file, absent)) return "";
  return decode_text(read_file(file, kLongestCommandLine));
}

}  // namespace adarare::campaign
