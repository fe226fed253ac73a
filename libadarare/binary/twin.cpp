#include "libadarare/binary/twin.h"

#include <zstd.h>

#include "libadarare/binary/elf_section.h"
#include "libadarare/binary/section_cursor.h"
#include "libadarare/binary/twin_format.h"
#include "libadarare/support/files.h"

namespace adarare::binary {

std::string pack_twin(std::string_view twin) {
  constexpr int kFastestLevel = 1;
  std::string section(kTwinMagic);
  for (int shift = 0; shift < 32; shift += 8) section += static_cast<char>(kTwinFormat >> shift);
  const size_t header = section.size();
  section.resize(header + ZSTD_compressBound(twin.size()));
  const size_t size = ZSTD_compress(section.data() + header, section.size() - header, twin.data(),
                                    twin.size(), kFastestLevel);
  if (ZSTD_isError(size) != 0) throw Error("cannot compress the twin: {}", ZSTD_getErrorName(size));
  section.resize(header + size);
  return section;
}

std::string unpack_twin(std::string_view section, const std::filesystem::path& program) {
  SectionCursor cursor(section, kTwinSection, program);
  cursor.take_header(kTwinMagic, kTwinFormat, "the twin in {} has");
  const std::string_view frame = cursor.take(cursor.left());
  const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  cursor.require(size <= kLargestTwin);
  std::string twin(size, '\0');
  cursor.require(ZSTD_decompress(twin.data(), size, frame.data(), frame.size()) == size);
  return twin;
}

bool has_twin(const std::filesystem::path& program) {
  return read_elf_section(program, kTwinSection).has_value();
}

bool extract_twin(const std::filesystem::path& program, const std::filesystem::path& file) {
  const std::optional<std::string> section = read_elf_section(program, kTwinSection);
  if (!section) return false;
  replace_file(file, unpack_twin(*section, program));
  using std::filesystem::perms;
  permissions(file, perms::owner_exec | perms::group_exec | perms::others_exec,
              std::filesystem::perm_options::add);
  return true;
}

}  // namespace adarare::binary
