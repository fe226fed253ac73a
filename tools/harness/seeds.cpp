#include "tools/harness/seeds.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ctime>
#include <memory>
#include <set>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"

namespace adarare::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSeedFolderPrefix = "adarare-unpacked-";

FileDescriptor lock_folder(const fs::path& folder) {
  FileDescriptor file(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  return flock(file.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(file) : FileDescriptor();
}

// A folder is in use while it is locked, and a young one may be about to be.
void remove_abandoned_folders(const fs::path& place) {
  constexpr time_t kYoungSeconds = 60;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(place, ignored)) {
    struct stat status {};
    if (!entry.path().filename().native().starts_with(kSeedFolderPrefix) ||
        lstat(entry.path().c_str(), &status) != 0 || status.st_uid != geteuid() ||
        status.st_mtime > time(nullptr) - kYoungSeconds) {
      continue;
    }
    if (const FileDescriptor lock = lock_folder(entry); lock.is_open())
      fs::remove_all(entry, ignored);
  }
}

// Goes by the archive's own table of contents, so to skip a member costs nothing.
class ZipReader {
 public:
  explicit ZipReader(const fs::path& file)
      : name_(printable(file.native())), zip_(archive_read_new(), archive_read_free) {
    archive_read_support_format_zip_seekable(zip_.get());
    if (archive_read_open_filename(zip_.get(), file.c_str(), 4096) != ARCHIVE_OK) fail();
  }

  // Null at the end. A warning is about a name in another encoding.
  archive_entry* next() {
    archive_entry* member = nullptr;
    const int status = archive_read_next_header(zip_.get(), &member);
    if (status < ARCHIVE_WARN) fail();
    return status == ARCHIVE_EOF ? nullptr : member;
  }

  // The size that a member claims has been counted against the limit, so it is held to that.
  std::string read(archive_entry* member, size_t longest) {
    const auto claimed = static_cast<size_t>(archive_entry_size(member));
    std::string contents(std::min(claimed, longest) + 1, '\0');
    size_t size = 0;
    while (size < contents.size()) {
      const la_ssize_t count =
          archive_read_data(zip_.get(), &contents[size], contents.size() - size);
      if (count < 0) fail();
      if (count == 0) break;
      size += count;
    }
    if (size > claimed) refuse("a file in it is larger than it claims");
    contents.resize(std::min(size, longest));
    return contents;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error("cannot unpack {}: {}. Make the archive again, or give -i a folder of seeds.",
                name_, cause);
  }

 private:
  [[noreturn]] void fail() const {
    const char* cause = archive_error_string(zip_.get());
    refuse(cause == nullptr ? "it is damaged" : printable(trim(cause)));
  }

  std::string name_;
  std::unique_ptr<archive, int (*)(archive*)> zip_;
};

void check_archive_limits(const fs::path& zip) {
  ZipReader reader(zip);
  const std::string too_large = fmt::format("it holds over {} MiB", kMostArchiveBytes >> 20);
  if (file_size(zip) > kMostArchiveBytes) reader.refuse(too_large);
  int64_t members = 0;
  int64_t room = kMostArchiveBytes;
  while (archive_entry* member = reader.next()) {
    if (++members > kMostArchiveMembers) {
      reader.refuse(fmt::format("it holds over {}", counted(kMostArchiveMembers, "file")));
    }
    const int64_t size = archive_entry_size(member);
    if (size < 0 || size > room) reader.refuse(too_large);
    room -= size;
    if (archive_entry_is_encrypted(member) != 0) reader.refuse("it is encrypted");
  }
}

bool is_hidden_member(std::string_view name) {
  return std::ranges::any_of(split(name, '/'), [](std::string_view part) {
    return part.starts_with('.') && part != "." && part != "..";
  });
}

}  // namespace

SeedFolder::SeedFolder() {
  const fs::path place = absolute(temporary_folder());
  remove_abandoned_folders(place);
  std::string name = place / fmt::format("{}XXXXXX", kSeedFolderPrefix);
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("cannot create {}: {}. Set TMPDIR to a folder that can be written.", name,
                std::strerror(errno));
  }
  path_ = name;
  lock_ = lock_folder(path_);
}

SeedFolder::~SeedFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path SeedFolder::add(std::string_view name, std::string_view contents) {
  constexpr size_t kLongestName = 64;
  std::string plain(name.substr(name.find_last_of("/\\") + 1, kLongestName));
  std::ranges::replace_if(
      plain, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
  fs::path path = path_ / fmt::format("{:06}-{}", count_++, plain);
  FileDescriptor file = open_file(path, O_WRONLY | O_CREAT | O_EXCL);
  if (!write_all(file, contents) || !file.close()) {
    throw Error("cannot write {}: {}. Set TMPDIR to a folder with more room.", path.string(),
                std::strerror(errno));
  }
  return path;
}

void for_each_file(const fs::path& folder, const fs::path& out,
                   const std::function<void(const fs::path&)>& visit) {
  std::error_code failure;
  std::set<fs::path> seen = {fs::canonical(folder, failure),
                             fs::weakly_canonical(fs::absolute(out, failure), failure)};
  for (std::vector<fs::path> pending = {folder}; !pending.empty();) {
    const fs::directory_iterator entries(pending.back(), failure);
    if (failure) {
      throw Error("cannot read the seeds in {}: {}. Give a folder of sample inputs.",
                  pending.back().string(), failure.message());
    }
    pending.pop_back();
    for (const fs::directory_entry& entry : entries) {
      if (entry.path().filename().native().starts_with('.')) continue;
      if (entry.is_regular_file(failure)) {
        visit(entry.path());
      } else if (entry.is_directory(failure)) {
        const auto [real, is_new] = seen.insert(fs::canonical(entry));
        if (is_new) pending.push_back(*real);
      }
    }
  }
}

std::vector<fs::path> list_files(const fs::path& folder, const fs::path& out) {
  std::vector<fs::path> files;
  for_each_file(folder, out, [&](const fs::path& file) { files.push_back(file); });
  std::sort(files.begin(), files.end());
  return files;
}

std::string read_start(const fs::path& file, size_t size) {
  const FileDescriptor source = open_file(file, O_RDONLY);
  std::string contents;
  std::array<char, 1 << 16> chunk;
  while (contents.size() < size) {
    const ssize_t count =
        read(source.get(), chunk.data(), std::min(chunk.size(), size - contents.size()));
    if (count == 0) break;
    if (count > 0) {
      contents.append(chunk.data(), count);
    } else if (errno != EINTR) {
      throw Error("cannot read {}: {}", printable(file.native()), std::strerror(errno));
    }
  }
  return contents;
}

std::vector<fs::path> unpack(const fs::path& zip, size_t longest, SeedFolder& folder) {
  // An archive without members is only the record that ends one, which libarchive does not know.
  if (read_start(zip, 4) == "PK\5\6") return {};
  check_archive_limits(zip);
  std::vector<fs::path> files;
  ZipReader reader(zip);
  while (archive_entry* member = reader.next()) {
    const char* spelt = archive_entry_pathname(member);
    const std::string_view name = spelt == nullptr ? "" : spelt;
    if (archive_entry_filetype(member) != AE_IFREG || is_hidden_member(name)) continue;
    const std::string contents = reader.read(member, longest);
    if (!contents.empty()) files.push_back(folder.add(name, contents));
  }
  return files;
}

}  // namespace adarare::harness
