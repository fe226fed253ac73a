// `adarare report`: gathers a campaign's data as JSON, which the scripts in page/ lay out.
// docs/status-and-report.md describes both.
//
// parts.h lists the parts of that data. history.h and schedule.h make the series over time, cut
// down by slices.h. For the code, covered_edges.h finds what was covered and frontier.h what blocks
// the rest.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace adarare::report {

struct Options {
  std::filesystem::path folder;
  std::optional<std::filesystem::path> output;  // Else report.html in the folder.
  bool json = false;                            // Print the data instead of writing a page.

  // The only two ways in which the user allows a program to be run.
  std::vector<std::string> target;
  bool replay = false;

  std::vector<std::filesystem::path> source_folders;
  bool with_source = true;
};

void write_report(const Options& options);

}  // namespace adarare::report
