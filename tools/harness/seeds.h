// Seeds as files that an engine can take: listed from a folder, unpacked from an archive, or cut.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/support/files.h"

namespace adarare::harness {

inline constexpr std::string_view kArchiveSuffix = "_seed_corpus.zip";
inline constexpr int64_t kMostArchiveBytes = 1 << 30;  // Both packed and unpacked.
inline constexpr int64_t kMostArchiveMembers = 200'000;

// A temporary folder for the seeds that are no files of the user's. If its process is killed, the
// next such folder to be made removes it.
class SeedFolder {
 public:
  SeedFolder();
  SeedFolder(const SeedFolder&) = delete;
  SeedFolder& operator=(const SeedFolder&) = delete;
  ~SeedFolder();

  // The file's name is a new number, and then what is plain of the last part of `name`.
  std::filesystem::path add(std::string_view name, std::string_view contents);

 private:
  std::filesystem::path path_;
  FileDescriptor lock_;
  size_t count_ = 0;
};

// Visits every file below the folder. Hidden ones and `out` are left out. Links are followed, and
// no folder is read twice. Throws Error if a folder cannot be read.
void for_each_file(const std::filesystem::path& folder, const std::filesystem::path& out,
                   const std::function<void(const std::filesystem::path&)>& visit);

// The same files, in order.
std::vector<std::filesystem::path> list_files(const std::filesystem::path& folder,
                                              const std::filesystem::path& out);

// At most the first `size` bytes. Throws Error if the file cannot be read.
std::string read_start(const std::filesystem::path& file, size_t size);

// Writes the first `longest` bytes of each file in a zip archive, but for hidden and empty ones.
// No name or link in it decides where. Throws Error if it is damaged, encrypted or past a limit.
std::vector<std::filesystem::path> unpack(const std::filesystem::path& zip, size_t longest,
                                          SeedFolder& folder);

}  // namespace adarare::harness
