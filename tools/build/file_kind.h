#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace adarare::build {

enum class FileKind : uint8_t {
  kElf,           // a program, a shared library or an object
  kIntermediate,  // anything else that a compiler, an archiver or libtool made
  kScript,        // starts with #!
  kOther,
};

inline FileKind kind_of(const std::filesystem::path& file) {
  std::string head(8, '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), head.size());
  if (head.starts_with("\177ELF")) return FileKind::kElf;
  if (head.starts_with("#!")) return FileKind::kScript;
  for (const char* magic : {"BC\xC0\xDE", "!<arch>\n", "!<thin>\n", "CPCH", "gpch"}) {
    if (head.starts_with(magic)) return FileKind::kIntermediate;
  }
  const bool from_libtool = file.extension() == ".lo" || file.extension() == ".la";
  return from_libtool ? FileKind::kIntermediate : FileKind::kOther;
}

inline bool is_shared_library_name(const std::filesystem::path& file) {
  return file.extension() == ".so" || file.filename().native().find(".so.") != std::string::npos;
}

inline bool is_compiled(const std::filesystem::path& file) {
  const FileKind kind = kind_of(file);
  return kind == FileKind::kElf || kind == FileKind::kIntermediate;
}

}  // namespace adarare::build
