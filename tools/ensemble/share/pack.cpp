#include "tools/ensemble/share/pack.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "libadarare/support/archive.h"
#include "libadarare/support/display.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/text.h"

namespace adarare::share {
namespace {

constexpr std::array<char, 4> kPackMagic = {'A', 'D', 'P', 'K'};
constexpr uint32_t kPackFormat = 1;
constexpr uint64_t kHeaderSize = 32;

struct Header {
  std::array<char, 4> magic = kPackMagic;
  uint32_t format = kPackFormat;
  uint64_t file_size = 0;
  uint64_t index_size = 0;
  uint64_t index_hash = 0;

  static auto fields(auto& self) {
    return std::tie(self.magic, self.format, self.file_size, self.index_size, self.index_hash);
  }
};

// NFS reports a file that another machine has removed as stale.
[[noreturn]] void fail_to_read() {
  if (errno == ENOENT || errno == ESTALE) throw Vanished();
  throw BadPack("it cannot be read: {}", std::strerror(errno));
}

void check_header(const Header& header, uint64_t size) {
  if (header.magic != kPackMagic) throw BadPack("it is not a pack");
  if (header.format > kPackFormat) {
    throw BadPack("it is in format {}, which needs a later AdaRare", header.format);
  }
  if (std::max(size, header.file_size) > kLargestPack || header.index_size > kLargestIndex) {
    throw BadPack("it is over the limit of {} MiB, or {} MiB of index", kLargestPack >> 20,
                  kLargestIndex >> 20);
  }
  if (size < header.file_size) {
    throw BadPack("it is cut short, at {} of {} bytes", size, header.file_size);
  }
  if (header.format == 0 || size > header.file_size || kHeaderSize + header.index_size > size) {
    throw BadPack("its header is corrupt");
  }
}

}  // namespace

bool is_node_name(std::string_view name) {
  constexpr size_t kLongestName = 64;
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
  return !name.empty() && name.size() <= kLongestName &&
         name.find_first_not_of(kLetters) == std::string::npos;
}

bool is_harness_name(const std::string& name) {
  const auto strays = [](std::string_view part) {
    return part.empty() || part == "." || part == "..";
  };
  return printable(name) == name && std::ranges::none_of(split(name, '/'), strays);
}

void PackWriter::add(const Source& source, Item item, std::string_view contents) {
  constexpr uint64_t kMostOverhead = 64;  // of a group or an item in the index
  if (groups_.empty() || groups_.back().source != source) {
    groups_.push_back({source});
    index_size_ += kMostOverhead + source.harness.size() + source.node.size();
  }
  index_size_ += kMostOverhead + item.features.size() * sizeof(store::Feature);
  item.size = contents.size();
  groups_.back().items.push_back(std::move(item));
  contents_ += contents;
}

bool PackWriter::is_full() const {
  constexpr uint64_t kFullSize = 16 << 20;
  return contents_.size() + index_size_ >= kFullSize;
}

std::string PackWriter::bytes() const {
  Encoder index;
  index(groups_);
  Encoder whole;
  whole(Header{.file_size = kHeaderSize + index.bytes.size() + contents_.size(),
               .index_size = index.bytes.size(),
               .index_hash = hash_bytes(index.bytes)});
  return whole.bytes + index.bytes + contents_;
}

// A pipe under a pack's name must not keep the reader waiting.
Pack::Pack(const std::filesystem::path& file)
    : file_(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  struct stat status {};
  if (!file_.is_open() || fstat(file_.get(), &status) != 0) fail_to_read();
  if (!S_ISREG(status.st_mode)) throw BadPack("it is not a pack");
  size_ = status.st_size;

  Header header;
  Decoder(read(0, kHeaderSize))(header);
  check_header(header, size_);
  const std::string index = read(kHeaderSize, header.index_size);
  if (hash_bytes(index) != header.index_hash) throw BadPack("its index is corrupt");
  Decoder decode(index);
  decode(groups_);
  if (!decode.is_whole()) throw BadPack("its index is corrupt");
  place_items(kHeaderSize + header.index_size);
}

void Pack::place_items(uint64_t offset) {
  bool all_sound = true;
  for (Group& group : groups_) {
    all_sound &= is_harness_name(group.source.harness) && is_node_name(group.source.node) &&
                 is_time(group.source.unix_ms);
    for (Item& item : group.items) {
      all_sound &= item.kind <= Kind::kHang && item.size <= kLargestItem;
      item.offset = std::exchange(offset, offset + item.size);
    }
  }
  if (!all_sound || offset != size_) throw BadPack("its index is corrupt");
}

std::string Pack::contents(const Item& item) const {
  std::string bytes = read(item.offset, item.size);
  if (hash_bytes(bytes) != item.hash) throw BadPack("an input in it is corrupt");
  return bytes;
}

std::string Pack::read(uint64_t offset, uint64_t size) const {
  std::string bytes(size, '\0');
  for (uint64_t done = 0; done < size;) {
    const ssize_t count =
        pread(file_.get(), &bytes[done], size - done, static_cast<off_t>(offset + done));
    if (count == 0) throw BadPack("it is cut short, at {} bytes", offset + done);
    if (count < 0 && errno != EINTR) fail_to_read();
    if (count > 0) done += count;
  }
  return bytes;
}

}  // namespace adarare::share
