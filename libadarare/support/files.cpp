#include "libadarare/support/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

#include "libadarare/support/error.h"
#include "libadarare/support/text.h"

namespace adarare {
namespace {

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

// EINVAL comes from a file system that has no disk to wait for.
bool sync_file(const FileDescriptor& file) { return fsync(file.get()) == 0 || errno == EINVAL; }

}  // namespace

FileDescriptor::~FileDescriptor() { close(); }

bool FileDescriptor::close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

FileDescriptor open_file(const std::filesystem::path& path, int flags) {
  FileDescriptor file(open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file.is_open()) throw Error("cannot open {}: {}", path.string(), std::strerror(errno));
  return file;
}

std::pair<FileDescriptor, FileDescriptor> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot make a socket: {}", std::strerror(errno));
  }
  return {FileDescriptor(ends[0]), FileDescriptor(ends[1])};
}

FileDescriptor create_file(const std::filesystem::path& path) {
  unlink(path.c_str());
  return open_file(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND);
}

bool write_all(const FileDescriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

std::string read_file(const std::filesystem::path& path, size_t size_limit) try {
  const FileDescriptor file = open_file(path, O_RDONLY);
  std::error_code unknown_size;
  const size_t size = std::filesystem::file_size(path, unknown_size);
  const bool known_too_large = !unknown_size && size > size_limit;

  std::string contents;
  if (!unknown_size && !known_too_large) contents.reserve(size);
  std::array<char, 1 << 16> chunk;
  while (!known_too_large && contents.size() <= size_limit) {
    const ssize_t count = read(file.get(), chunk.data(), chunk.size());
    if (count == 0) return contents;
    if (count > 0) {
      contents.append(chunk.data(), count);
    } else if (errno != EINTR) {
      throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
    }
  }
  throw Error("{} is larger than the limit of {} bytes", path.string(), size_limit);
} catch (const std::bad_alloc&) {
  throw Error("{} does not fit in memory. If it should be that large, raise the limit on memory.",
              path.string());
}

std::string read_tail(const std::filesystem::path& path, size_t size) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const size_t end = std::max<off_t>(0, lseek(file.get(), 0, SEEK_END));
  std::string tail(std::min(size, end), '\0');
  const auto start = static_cast<off_t>(end - tail.size());
  tail.resize(std::max<ssize_t>(0, pread(file.get(), tail.data(), tail.size(), start)));
  return tail;
}

bool file_contains(const std::filesystem::path& path, std::string_view text) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const off_t size = lseek(file.get(), 0, SEEK_END);
  void* start = size > 0 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0) : MAP_FAILED;
  if (start == MAP_FAILED) return false;
  const bool found = memmem(start, size, text.data(), text.size()) != nullptr;
  munmap(start, size);
  return found;
}

void replace_file(const std::filesystem::path& path, std::string_view contents, Survives survives,
                  std::filesystem::path draft) {
  if (draft.empty()) draft = fmt::format("{}.new", path.string());
  FileDescriptor file = create_file(draft);
  const bool waits = survives == Survives::kPowerCut;
  if (!write_all(file, contents) || (waits && !sync_file(file)) || !file.close() ||
      rename(draft.c_str(), path.c_str()) != 0) {
    const int reason = errno;
    unlink(draft.c_str());
    throw Error("cannot write {}: {}", path.string(), std::strerror(reason));
  }
  if (waits) sync_to_disk(std::filesystem::absolute(path).parent_path());
}

void sync_to_disk(const std::filesystem::path& path) {
  if (!sync_file(open_file(path, O_RDONLY))) {
    throw Error("cannot write {} to disk: {}", path.string(), std::strerror(errno));
  }
}

std::optional<std::filesystem::path> find_program(std::string_view name) {
  if (name.find('/') != std::string_view::npos) {
    return is_program(name) ? std::optional<std::filesystem::path>(name) : std::nullopt;
  }
  const char* search_path = std::getenv("PATH");
  for (const std::string_view folder : split(search_path ? search_path : "/usr/bin:/bin", ':')) {
    auto candidate = std::filesystem::path(folder.empty() ? "." : folder) / name;
    if (is_program(candidate)) return candidate;
  }
  return std::nullopt;
}

}  // namespace adarare
