#include "llvm-passes/cloning/report.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <unistd.h>

#include "llvm-passes/cloning/origin.h"

namespace adarare::cloning {
namespace {

constexpr int kReportFormat = 1;

// File names and symbols are bytes, and JSON is not.
std::string as_utf8(const std::string& text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

void print_site(llvm::raw_ostream& stream, const Report& report, size_t index) {
  const Site& site = report.graph.sites[index];
  const Outcome& outcome = report.plan.outcomes[index];
  const ContextSite place = describe_site(*site.call, *site.callee, report.scores[index].priority);
  llvm::json::OStream json(stream);
  json.object([&] {
    json.attribute("caller", as_utf8(place.caller));
    json.attribute("callee", as_utf8(place.callee));
    json.attribute("file", as_utf8(place.file));
    json.attribute("line", place.line);
    json.attributeArray("objects", [&] {
      for (const auto object : report.analysis.argument_objects(*site.analysed)) json.value(object);
    });
    json.attribute("priority", place.priority);
    json.attribute("demoted", report.scores[index].demoted);
    json.attribute("promoted", site.is_promoted());
    json.attribute("cloned", outcome.copies > 0);
    json.attribute("copies", outcome.copies);
    json.attribute("reason", outcome.copies > 0 ? llvm::json::Value(nullptr)
                                                : llvm::json::Value(std::string(outcome.reason)));
  });
}

const char* analysis_name(const points_to::Analysis& analysis) {
  if (!analysis.complete()) return "none";
  return analysis.precision() == points_to::Precision::kFlow ? "flow" : "andersen";
}

std::error_code print_report(const std::string& path, const Report& report) {
  std::error_code failure;
  llvm::raw_fd_ostream stream(path, failure);
  if (failure) return failure;

  llvm::json::OStream json(stream, 2);
  json.object([&] {
    json.attribute("format", kReportFormat);
    json.attribute("policy", report.options.policy_name);
    json.attribute("analysis", analysis_name(report.analysis));
    json.attribute("budget", static_cast<int64_t>(report.budget));
    json.attribute("edges_before", static_cast<int64_t>(report.edges_before));
    json.attribute("edges_after", static_cast<int64_t>(report.plan.edges));
    json.attribute("clones", static_cast<int64_t>(report.clones));
    // One site a line, for grep.
    json.attributeArray("sites", [&] {
      for (size_t site = 0; site < report.graph.sites.size(); ++site) {
        json.rawValue([&](llvm::raw_ostream& raw) { print_site(raw, report, site); });
      }
    });
  });
  stream << '\n';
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
