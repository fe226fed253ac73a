#include "llvm-passes/cloning/report.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "llvm-passes/cloning/origin.h"

namespace adarare::cloning {
namespace {

constexpr int kReportFormat = 1;

using Json = nlohmann::ordered_json;

// File names and symbols are bytes, and need not be UTF-8.
std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json site_record(const Report& report, size_t index) {
  const Site& site = report.graph.sites[index];
  const Outcome& outcome = report.plan.outcomes[index];
  const ContextSite place = describe_site(*site.call, *site.callee, report.scores[index].priority);
  return {{"caller", place.caller},
          {"callee", place.callee},
          {"file", place.file},
          {"line", place.line},
          {"objects", report.analysis.argument_objects(*site.analysed)},
          {"priority", place.priority},
          {"demoted", report.scores[index].demoted},
          {"promoted", site.is_promoted()},
          {"cloned", outcome.copies > 0},
          {"copies", outcome.copies},
          {"reason", outcome.copies > 0 ? Json() : Json(outcome.reason)}};
}

const char* analysis_name(const points_to::Analysis& analysis) {
  if (!analysis.complete()) return "none";
  return analysis.precision() == points_to::Precision::kFlow ? "flow" : "andersen";
}

std::error_code print_report(const std::string& path, const Report& report) {
  std::error_code failure;
  llvm::raw_fd_ostream stream(path, failure);
  if (failure) return failure;

  const Json totals = {{"format", kReportFormat},
                       {"policy", report.options.policy_name},
                       {"analysis", analysis_name(report.analysis)},
                       {"budget", report.budget},
                       {"edges_before", report.edges_before},
                       {"edges_after", report.plan.edges},
                       {"clones", report.clones}};
  // The sites can run to hundreds of megabytes, so they are streamed, one a line.
  stream << llvm::StringRef(one_line(totals)).drop_back() << ",\"sites\":[";
  for (size_t site = 0; site < report.graph.sites.size(); ++site) {
    stream << (site == 0 ? "\n" : ",\n") << one_line(site_record(report, site));
  }
  stream << "\n]}\n";
  stream.flush();
  failure = stream.error();
  stream.clear_error();
  return failure;
}

}  // namespace

std::error_code write_report(const Report& report) {
  namespace fs = llvm::sys::fs;
  const std::string& path = report.options.report_path;
  // A device, a pipe or a link must be written through, not replaced.
  const fs::file_type type = fs::get_file_type(path, /*Follow=*/false);
  if (path == "-" || (type != fs::file_type::regular_file && type != fs::file_type::status_error)) {
    return print_report(path, report);
  }

  const std::string draft = path + ".draft" + std::to_string(getpid());
  std::error_code failure = print_report(draft, report);
  if (!failure) failure = fs::rename(draft, path);
  if (failure) unlink(draft.c_str());
  return failure;
}

}  // namespace adarare::cloning
