#include "tools/build/coverage_record.h"

#include <algorithm>
#include <limits>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/json.h"
#include "libadarare/support/process.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"
#include "tools/build/file_kind.h"
#include "tools/build/llvm_cov.h"
#include "tools/build/source_tree.h"

namespace adarare::build {
namespace fs = std::filesystem;
namespace {

constexpr const char* kRecordsFolder = ".records";
constexpr const char* kRecordFile = "record.json";
constexpr int kRecordVersion = 1;
constexpr std::string_view kMappingSection = "__llvm_covfun";
constexpr size_t kLargestLibrary = std::numeric_limits<size_t>::max() / 2;

std::string hex(uint64_t hash) { return fmt::format("{:016x}", hash); }

// Names go by content, so the copies that libtool and `make install` leave are kept once.
void keep_object(std::string_view bytes, const fs::path& folder) {
  if (!bytes.starts_with("\177ELF") || bytes.find(kMappingSection) == bytes.npos) return;
  replace_file(folder / hex(hash_bytes(bytes)), bytes);
}

// llvm-cov passes over a whole archive if one member has no mapping, so each is kept alone.
void keep_members(const fs::path& archive, const fs::path& folder, const fs::path& llvm) {
  const ScratchFolder scratch;
  const fs::path whole = scratch.path() / "whole.a";
  // This fills in a thin archive. Stripping only saves room, so it may fail.
  capture_output({llvm / "llvm-ar", "qcLS", "--format=gnu", whole, archive}, {});
  if (!fs::exists(whole)) return;
  capture_output({llvm / "llvm-objcopy", "--strip-debug", whole}, {});

  constexpr size_t kMagicBytes = 8, kHeaderBytes = 60, kSizeAt = 48, kSizeDigits = 10;
  const std::string contents = read_file(whole, kLargestLibrary);
  const std::string_view bytes = contents;
  for (size_t at = kMagicBytes; at + kHeaderBytes <= bytes.size();) {
    const size_t size =
        parse_number<size_t>(trim(bytes.substr(at + kSizeAt, kSizeDigits))).value_or(0);
    keep_object(bytes.substr(at + kHeaderBytes, size), folder);
    at += kHeaderBytes + size + size % 2;
  }
}

void keep_libraries(const fs::path& workspace, const fs::path& folder, const fs::path& llvm) {
  fs::create_directories(folder);
  fs::recursive_directory_iterator entry(workspace, fs::directory_options::skip_permission_denied);
  for (; entry != fs::recursive_directory_iterator(); ++entry) {
    const fs::path& file = entry->path();
    // CMake leaves the libraries of its compiler checks there.
    if (file.filename() == "CMakeFiles") entry.disable_recursion_pending();
    if (entry->is_symlink() || !entry->is_regular_file()) continue;
    if (file.extension() == ".a") {
      keep_members(file, folder, llvm);
    } else if (is_shared_library_name(file) && kind_of(file) == FileKind::kElf) {
      keep_object(read_file(file, kLargestLibrary), folder);
    }
  }
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> entries(fs::directory_iterator(folder, absent), {});
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::vector<fs::path> shared_libraries_in(const fs::path& installed) {
  std::vector<fs::path> libraries;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(installed)) {
    if (!entry.is_symlink() && is_shared_library_name(entry) && kind_of(entry) == FileKind::kElf &&
        file_contains(entry, kMappingSection)) {
      libraries.push_back(entry);
    }
  }
  return libraries;
}

// Null for a file that is no part of the project. clang maps no system header, but one that it
// finds through -I does not count as such.
Json keep_source(const fs::path& name, const BuiltTree& tree, const fs::path& folder) {
  fs::path compiled = name.lexically_normal();
  if (!is_within(compiled, tree.workspace) && is_within(compiled, tree.users_sources)) {
    const fs::path copy = tree.workspace / "src" / compiled.lexically_relative(tree.users_sources);
    if (is_plain_file(copy)) compiled = copy;  // Else the script has cleaned it away.
  }
  fs::path label = compiled;
  fs::path users = compiled;
  if (is_within(compiled, tree.workspace / "src")) {
    label = compiled.lexically_relative(tree.workspace / "src");
    users = tree.users_sources / label;
    if (!is_plain_file(compiled)) compiled = users;
  } else if (is_within(compiled, tree.workspace)) {
    label = compiled.lexically_relative(tree.workspace);
    users.clear();
  } else if (is_within(compiled, tree.users_sources)) {
    label = compiled.lexically_relative(tree.users_sources);
  } else if (std::count(compiled.begin(), compiled.end(), "include") != 0) {
    return {};
  }
  if (!is_plain_file(compiled)) return {};

  const uint64_t hash = hash_file(compiled);
  if (!is_plain_file(users) || hash_file(users) != hash) {
    users = "sources" / compiled.lexically_relative(tree.workspace);
    fs::create_directories((folder / users).parent_path());
    fs::copy_file(compiled, folder / users, fs::copy_options::skip_existing);
  }
  return {{"label", label}, {"path", users}, {"hash", hash}};
}

Json read_record(const fs::path& folder) {
  const fs::path file = folder / kRecordFile;
  if (!fs::exists(file)) return {{"targets", Json::object()}};  // Its build was interrupted.
  Json record = Json::parse(read_file(file, kLargestLibrary), nullptr, false);
  if (!record.is_object() || !record["version"].is_number() || !record["targets"].is_object()) {
    throw Error("{} is damaged. Delete it, and build the coverage family again.", file.string());
  }
  if (record["version"] > kRecordVersion) {
    throw Error("{} was written by a newer AdaRare. Use that, or delete it and build again.",
                file.string());
  }
  return record;
}

bool describes(const Json& record, const fs::path& installed, const std::string& target) {
  const Json& targets = record.at("targets");
  return targets.contains(target) && is_plain_file(installed / target) &&
         targets[target] == hash_file(installed / target);
}

// A rebuild can leave a program as it was while a library that it does not link has changed, so
// `replaced` go whatever their hashes.
void remove_old_records(const fs::path& installed, const Targets& replaced) {
  for (const fs::path& folder : entries_of(installed / kRecordsFolder)) {
    Json record = read_record(folder);
    Json current = Json::object();
    for (const auto& [target, hash] : record["targets"].items()) {
      if (!replaced.contains(target) && describes(record, installed, target))
        current[target] = hash;
    }
    record["targets"] = current;
    if (current.empty()) {
      fs::remove_all(folder);
    } else {
      replace_file(folder / kRecordFile, json_text(record));
    }
  }
}

}  // namespace

void keep_coverage_record(const BuiltTree& tree, const Targets& targets,
                          const fs::path& llvm_programs) {
  const LlvmCov llvm(llvm_programs);
  remove_old_records(tree.installed, targets);
  fs::path folder;
  for (int i = 1; folder.empty() || fs::exists(folder); ++i) {
    folder = tree.installed / kRecordsFolder / std::to_string(i);
  }
  keep_libraries(tree.workspace, folder / "libraries", llvm_programs);

  Json record = {{"version", kRecordVersion}, {"llvm_programs", llvm_programs}};
  std::vector<fs::path> objects = entries_of(folder / "libraries");
  for (const fs::path& target : targets) {
    const fs::path program = tree.installed / target;
    record["targets"][target] = hash_file(program);
    if (file_contains(program, kMappingSection)) objects.push_back(program);
  }
  if (objects.empty()) {
    throw Error("no program in $OUT has a coverage mapping. Compile them with $CC or $CXX.");
  }

  const ScratchFolder scratch;
  llvm.merge({}, scratch.path() / "profile");
  const std::string trace =
      llvm.exported(objects, scratch.path() / "profile", {"-format=lcov", "-summary-only"});
  record["sources"] = Json::array();
  for (const std::string_view line : split_lines(trace)) {
    if (!line.starts_with("SF:")) continue;
    Json source = keep_source(line.substr(3), tree, folder);
    if (source.is_null()) continue;
    source["name"] = line.substr(3);
    record["sources"].push_back(std::move(source));
  }
  replace_file(folder / kRecordFile, json_text(record));
}

std::optional<CoverageRecord> find_coverage_record(const fs::path& program) {
  fs::path installed = program.parent_path();
  while (installed.has_relative_path() && !fs::exists(installed / kRecordsFolder)) {
    installed = installed.parent_path();
  }
  for (const fs::path& folder : entries_of(installed / kRecordsFolder)) {
    const Json record = read_record(folder);
    if (!describes(record, installed, program.lexically_relative(installed))) continue;
    try {
      CoverageRecord found = {folder, record.at("llvm_programs").get<std::string>(),
                              entries_of(folder / "libraries"), shared_libraries_in(installed)};
      for (const Json& source : record.at("sources")) {
        found.sources[source.at("name")] = {
            source.at("label"), folder / source.at("path").get<std::string>(), source.at("hash")};
      }
      return found;
    } catch (const Json::exception&) {
      throw Error("{} is damaged. Delete it, and build the coverage family again.",
                  (folder / kRecordFile).string());
    }
  }
  return std::nullopt;
}

}  // namespace adarare::build
