#include "tools/results/report/report.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "tools/results/campaign/target.h"
#include "tools/results/report/parts.h"

namespace adarare::report {
namespace {

constexpr int kReportFormat = 1;

// About one value a pixel, and fewer when many instances must share the page.
size_t points_per_series(const campaign::Campaign& campaign) {
  if (campaign.kind != campaign::Kind::kAfl) return 1000;
  return std::clamp<size_t>(6000 / campaign.instances.size(), 20, 1000);
}

Json target_json(const campaign::Campaign& campaign) {
  if (campaign.kind == campaign::Kind::kProject) return nullptr;
  const std::optional<campaign::RecordedTarget> target = campaign::recorded_target(campaign);
  if (!target) return nullptr;
  return {{"name", printable(std::filesystem::path(target->program).filename().native())},
          {"command", shell_word(target->program) + shell_arguments(target->arguments)}};
}

Json gather(const campaign::Campaign& campaign, const Options& options) {
  const status::Status status = status::read_status(campaign);
  Json report = {{"format", kReportFormat},           {"version", product_version()},
                 {"unix_ms", unix_ms_now()},          {"target", target_json(campaign)},
                 {"status", status::as_json(status)}, {"notices", Json::array()},
                 {"histories", Json::array()},        {"schedules", Json::array()}};
  // First, since a mistyped target should not have to wait for a long log.
  report["code"] = code_json(campaign, status, options);
  const size_t points = points_per_series(campaign);
  if (campaign.share) {
    add_share(campaign, points, report);
  } else if (campaign.kind == campaign::Kind::kEnsemble) {
    add_ensemble(campaign, points, report);
  } else if (campaign.kind == campaign::Kind::kProject) {
    add_project(campaign, points, report);
  } else {
    for (const auto& instance : campaign.instances) add_afl_instance(instance, points, report);
  }
  report["crashes"] = crashes_json(campaign, points, options.with_source);
  return report;
}

void write_stream(const FileDescriptor& file, const std::string& text) {
  if (!write_all(file, text)) throw Error("cannot write the report: {}", std::strerror(errno));
}

bool is_special(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::is_symlink(path, absent) || std::filesystem::is_other(path, absent);
}

void check_source_folders(const Options& options) {
  for (const std::filesystem::path& folder : options.source_folders) {
    std::error_code absent;
    if (std::filesystem::is_directory(folder, absent)) continue;
    throw Error("--source {} is not a folder.", printable(folder.native()));
  }
}

}  // namespace

void write_report(const Options& options) {
  const campaign::Campaign campaign = campaign::open_campaign(options.folder);
  check_source_folders(options);
  std::filesystem::path output = options.output.value_or(options.folder);
  std::error_code absent;
  // The folder of a shared harness is made when it is first needed.
  if (!options.output && !options.json) create_directories(output, absent);
  if (std::filesystem::is_directory(output, absent)) {
    output /= options.json ? "report.json" : "report.html";
  }

  Json report = gather(campaign, options);
  const std::string text = options.json ? report.dump() + '\n' : page_of(std::move(report));
  if (output == "-" || (options.json && !options.output)) {
    write_stream(FileDescriptor(dup(STDOUT_FILENO)), text);
  } else if (output == options.output && is_special(output)) {
    // A link, a device or a pipe that the user named is written to, not replaced.
    write_stream(open_file(output, O_WRONLY | O_CREAT | O_TRUNC), text);
  } else {
    try {
      replace_file(output, text);
    } catch (const Error& problem) {
      throw Error("{}. Name another place with -o FILE.", problem.what());
    }
    fmt::print("Wrote {}\n", printable(output.native()));
  }
}

}  // namespace adarare::report
