// The error that stopped an ensemble, kept in its folder for `adarare status`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "libadarare/support/files.h"

namespace adarare::store {

constexpr const char* kFailureFile = ".carol_failure";

// The likeliest error is a full disk, so the note takes its room at the start of a run.
class FailureNote {
 public:
  // Blanks the note of an earlier run. Throws Error if there is no room.
  explicit FailureNote(const std::filesystem::path& out);

  // Does its best, since the caller has an error to report already.
  void write(std::string_view error) const;

 private:
  FileDescriptor file_;
};

// Nothing if the last run had no error, or was killed before it could say.
std::optional<std::string> read_failure(const std::filesystem::path& out);

}  // namespace adarare::store
