#include "libadarare/binary/elf_section.h"

#include <fcntl.h>
#include <gelf.h>

#include <memory>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::binary {

std::optional<std::string> read_elf_section(const std::filesystem::path& file,
                                            std::string_view name) {
  // Opening a pipe must not wait for its writer.
  const FileDescriptor descriptor = open_file(file, O_RDONLY | O_NONBLOCK);
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(
      elf_begin(descriptor.get(), ELF_C_READ, nullptr), elf_end);
  size_t names = 0;
  if (!elf || elf_kind(elf.get()) != ELF_K_ELF || elf_getshdrstrndx(elf.get(), &names) != 0) {
    return std::nullopt;
  }

  for (Elf_Scn* section = elf_nextscn(elf.get(), nullptr); section != nullptr;
       section = elf_nextscn(elf.get(), section)) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type == SHT_NOBITS) continue;
    const char* found = elf_strptr(elf.get(), names, header.sh_name);
    if (found == nullptr || name != found) continue;

    const Elf_Data* data = elf_rawdata(section, nullptr);
    if (data == nullptr) {
      throw Error("cannot read the section {} of {}: {}. Build the program again.", name,
                  file.string(), elf_errmsg(-1));
    }
    return std::string(static_cast<const char*>(data->d_buf), data->d_size);
  }
  return std::nullopt;
}

}  // namespace adarare::binary
