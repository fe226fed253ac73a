// Whole-file reads and writes. Failures throw Error, naming the file and the system's reason.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace adarare {

// Owns an open file.
class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return number_; }
  bool is_open() const { return number_ >= 0; }

  // Returns false with errno set. A network file system may report a failed write only here.
  bool close();

 private:
  int number_;
};

// Opens with the given open(2) flags. Child processes do not inherit the file.
FileDescriptor open_file(const std::filesystem::path& path, int flags);

// The two ends of a stream socket, which child processes do not inherit either. Unlike a pipe, it
// can be written to without a SIGPIPE when the other end has gone.
std::pair<FileDescriptor, FileDescriptor> socket_pair();

// A new empty file to append to. What had the name is replaced, so a link is never followed.
FileDescriptor create_file(const std::filesystem::path& path);

// Writes every byte, or returns false with errno set.
bool write_all(const FileDescriptor& file, std::string_view bytes);

// Refuses a file of more than `size_limit` bytes. Also reads pipes and /proc.
std::string read_file(const std::filesystem::path& path, size_t size_limit);

// At most the last `size` bytes. Empty if the file cannot be read.
std::string read_tail(const std::filesystem::path& path, size_t size);

// False too for a path that cannot be examined, such as one that is too long.
inline bool is_plain_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

// Searches a file of any size. False if it cannot be read.
bool file_contains(const std::filesystem::path& path, std::string_view text);

// What a write must outlive. To outlive a power cut it waits for the disk, which can take tens of
// milliseconds, so callers ask for that at a bounded rate.
enum class Survives : bool { kKill, kPowerCut };

// Whoever reads `path` sees the old contents or the new, never a mixture. They are first written to
// `draft`, or to PATH.new, which is safe only for a single writer.
void replace_file(const std::filesystem::path& path, std::string_view contents,
                  Survives survives = Survives::kKill, std::filesystem::path draft = {});

// Waits until a file's contents, or the names in a folder, are on the disk.
void sync_to_disk(const std::filesystem::path& path);

// Finds a program as a shell would: a name with a slash as it is, any other on PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

}  // namespace adarare
