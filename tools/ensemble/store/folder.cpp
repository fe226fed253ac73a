#include "tools/ensemble/store/folder.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "libadarare/support/error.h"
#include "libadarare/support/json.h"
#include "libadarare/support/lines.h"
#include "libadarare/support/text.h"
#include "tools/ensemble/store/project.h"

namespace adarare::store {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Run, start_ms, start_unix_ms, first_dispatch,
                                                scheduler, ablation, ridge, engines, workers,
                                                turn_ms, budget_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Manifest, format, version, command, directory,
                                                target, arguments, measured_target, scheduler,
                                                reward, engines, workers, turn_ms, seed,
                                                created_unix_ms, runs, ending)

namespace {

constexpr size_t kLargestManifest = 16 << 20;

struct flock whole_file() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET};
}

}  // namespace

bool is_ensemble(const std::filesystem::path& out) {
  std::error_code ignored;
  return std::filesystem::exists(out / kManifestFile, ignored);
}

Manifest read_manifest(const std::filesystem::path& out) {
  const std::filesystem::path path = out / kManifestFile;
  try {
    const auto json = nlohmann::json::parse(decode_text(read_file(path, kLargestManifest)));
    if (const int format = json.at("format"); format > kFormat) {
      throw Error(
          "{} is in format {}, and this AdaRare reads up to format {}. Use a later release.",
          out.string(), format, kFormat);
    }
    return json.get<Manifest>();
  } catch (const nlohmann::json::exception& error) {
    throw Error("{} is damaged: {}. Restore it, or start a new ensemble with {} as its seeds.",
                path.string(), error.what(), (out / "corpus").string());
  }
}

void write_manifest(const std::filesystem::path& out, const Manifest& manifest) {
  replace_file(out / kManifestFile, json_text(nlohmann::json(manifest)), Survives::kPowerCut);
}

int64_t read_clock(const std::filesystem::path& out) {
  std::string line;
  std::ifstream file(out / kClockFile);
  read_line(file, line);
  return parse_number<int64_t>(trim(line)).value_or(0);
}

void write_clock(const std::filesystem::path& out, int64_t time_ms) {
  replace_file(out / kClockFile, fmt::format("{}\n", time_ms));
}

std::optional<pid_t> running_process(const std::filesystem::path& out) {
  const FileDescriptor file(open((out / kLockFile).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock holder = whole_file();
  if (fcntl(file.get(), F_GETLK, &holder) != 0 || holder.l_type == F_UNLCK) return std::nullopt;
  return holder.l_pid;
}

// A record lock, unlike flock(), is not inherited by children and can be tested without taking it.
FileDescriptor lock(const std::filesystem::path& out) {
  FileDescriptor file = open_file(out / kLockFile, O_RDWR | O_CREAT | O_NOFOLLOW);
  const struct flock claim = whole_file();
  if (fcntl(file.get(), F_SETLK, &claim) == 0) return file;
  if (errno != EACCES && errno != EAGAIN) {
    throw Error("cannot lock {}: {}. Give -o a folder on a local disk.", out.string(),
                std::strerror(errno));
  }
  throw Error("{} (process {}) is already running in {}. Stop it, or give -o another folder.",
              is_project(out) ? "a project" : "an ensemble", running_process(out).value_or(0),
              out.string());
}

std::string instance_name(const std::string& engine, uint64_t number) {
  return fmt::format("{}-{}", engine, number);
}

std::vector<InstanceFolder> list_instances(const std::filesystem::path& out) {
  std::vector<InstanceFolder> instances;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(out / kInstancesFolder, absent)) {
    const std::string name = entry.path().filename();
    const size_t dash = name.rfind('-');
    if (dash == std::string::npos || !entry.is_directory(absent)) continue;
    if (const auto number = parse_number<uint64_t>(std::string_view(name).substr(dash + 1))) {
      instances.push_back({name.substr(0, dash), *number, entry.path()});
    }
  }
  std::sort(instances.begin(), instances.end(),
            [](const auto& left, const auto& right) { return left.number < right.number; });
  return instances;
}

}  // namespace adarare::store
