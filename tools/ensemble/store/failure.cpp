#include "tools/ensemble/store/failure.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "libadarare/support/error.h"
#include "libadarare/support/json.h"
#include "libadarare/support/text.h"

namespace adarare::store {
namespace {

constexpr int kNoteFormat = 1;
constexpr size_t kNoteBytes = 4096;
// JSON takes up to six bytes for each.
constexpr size_t kMostErrorBytes = 640;

// Writes over the same bytes each time, which needs no new block.
bool put_note(const FileDescriptor& file, std::string_view error) {
  // A long message has a path at its start, and the reason at its end.
  if (error.size() > kMostErrorBytes) error.remove_prefix(error.size() - kMostErrorBytes);
  std::string text = json_text(Json{{"format", kNoteFormat}, {"error", error}});
  text.resize(kNoteBytes, ' ');
  return lseek(file.get(), 0, SEEK_SET) == 0 && write_all(file, text);
}

}  // namespace

FailureNote::FailureNote(const std::filesystem::path& out)
    : file_(open_file(out / kFailureFile, O_WRONLY | O_CREAT | O_NOFOLLOW)) {
  if (put_note(file_, "")) return;
  throw Error("cannot write {}: {}", (out / kFailureFile).string(), std::strerror(errno));
}

void FailureNote::write(std::string_view error) const { put_note(file_, error); }

std::optional<std::string> read_failure(const std::filesystem::path& out) try {
  const Json note = Json::parse(decode_text(read_file(out / kFailureFile, 4 * kNoteBytes)));
  const std::string error = note.at("error");
  return error.empty() ? std::nullopt : std::optional(error);
} catch (const Error&) {
  return std::nullopt;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace adarare::store
