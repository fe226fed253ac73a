#include "tools/cc/link_inputs.h"

#include <fcntl.h>
#include <gelf.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>

#include "libadarare/support/files.h"

namespace adarare::cc {
namespace {

using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;

ElfHandle begin_elf(const FileDescriptor& file, Elf_Cmd command, Elf* archive) {
  return {elf_begin(file.get(), command, archive), elf_end};
}

bool has_magic(Elf* file, std::string_view magic) {
  size_t size = 0;
  const char* bytes = elf_rawfile(file, &size);
  return bytes != nullptr && std::string_view(bytes, size).starts_with(magic);
}

bool is_bitcode(Elf* file) { return has_magic(file, "BC\xc0\xde"); }

InputKind kind_of_archive(const FileDescriptor& file, Elf* archive) {
  bool bitcode = false;
  bool native = false;
  Elf_Cmd next = ELF_C_READ_MMAP;
  while (const ElfHandle member = begin_elf(file, next, archive)) {
    bitcode = bitcode || is_bitcode(member.get());
    native = native || elf_kind(member.get()) == ELF_K_ELF;
    next = elf_next(member.get());
  }
  if (!bitcode) return InputKind::kNative;
  return native ? InputKind::kMixedArchive : InputKind::kBitcode;
}

InputKind kind_of(const std::filesystem::path& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const ElfHandle elf = begin_elf(file, ELF_C_READ_MMAP, nullptr);
  if (!elf) return InputKind::kOther;
  if (elf_kind(elf.get()) == ELF_K_AR) return kind_of_archive(file, elf.get());
  if (GElf_Ehdr header; gelf_getehdr(elf.get(), &header) != nullptr) {
    return header.e_type == ET_DYN ? InputKind::kSharedLibrary : InputKind::kNative;
  }
  if (has_magic(elf.get(), "!<thin>\n")) return InputKind::kMixedArchive;
  return is_bitcode(elf.get()) ? InputKind::kBitcode : InputKind::kOther;
}

bool names_output(std::string_view word) { return word == "-o" || word == "--output"; }

// The value of a one-letter option at words[index], joined to it or in the next word.
std::string value_at(const Command& words, size_t& index) {
  if (words[index].size() > 2) return words[index].substr(2);
  return ++index < words.size() ? words[index] : "";
}

std::vector<std::filesystem::path> library_folders(const Command& words) {
  std::vector<std::filesystem::path> folders;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with("-L")) folders.emplace_back(value_at(words, i));
  }
  return folders;
}

std::optional<std::filesystem::path> find_library(const std::string& name,
                                                  const std::vector<std::filesystem::path>& folders,
                                                  bool only_static) {
  Command file_names = {"lib" + name + ".so", "lib" + name + ".a"};
  if (only_static) file_names.erase(file_names.begin());
  if (name.starts_with(':')) file_names = {name.substr(1)};
  for (const std::filesystem::path& folder : folders) {
    for (const std::string& file_name : file_names) {
      if (is_plain_file(folder / file_name)) return folder / file_name;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<LinkInput> find_link_inputs(const Command& words) {
  elf_version(EV_CURRENT);
  const std::vector<std::filesystem::path> folders = library_folders(words);
  std::vector<LinkInput> inputs;
  bool only_static = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    std::optional<std::filesystem::path> path;
    if (names_output(word) || word == "-Map" || word == "-dynamic-linker" || word == "-soname") {
      ++i;
    } else if (word == "-static" || word == "-Bstatic" || word == "-Bdynamic") {
      only_static = word != "-Bdynamic";
    } else if (word.starts_with("-l")) {
      path = find_library(value_at(words, i), folders, only_static);
    } else if (!word.starts_with('-') && is_plain_file(word)) {
      path = word;
    }
    if (path) inputs.push_back({*path, kind_of(*path)});
  }
  return inputs;
}

bool is_run_time_library(const std::filesystem::path& file) {
  const std::string name = file.filename();
  return name.starts_with("afl-llvm-rt-lto") || name.starts_with("afl-compiler-rt") ||
         name == "libAFLDriver.a" || name.starts_with("libclang_rt.");
}

bool links_shared_library(const Command& words) {
  return std::ranges::any_of(words, [](const std::string& word) {
    return word == "-shared" || word == "--shared" || word == "-Bshareable";
  });
}

// clang names the kind of program with -m.
bool links_for_this_machine(const Command& words) {
#ifdef __x86_64__
  constexpr std::string_view kEmulation = "elf_x86_64";
#else
  constexpr std::string_view kEmulation = "aarch64linux";
#endif
  const auto option = std::ranges::find(words, "-m");
  return words.end() - option < 2 || option[1] == kEmulation;
}

std::filesystem::path link_output(const Command& words) {
  std::filesystem::path output = "a.out";
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word.starts_with("--output=")) output = word.substr(word.find('=') + 1);
    if (names_output(word) && i + 1 < words.size()) output = words[++i];
  }
  return output;
}

}  // namespace adarare::cc
