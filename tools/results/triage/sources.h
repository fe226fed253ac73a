// The target's source, where it is still in the place that the debug information names.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/results/triage/frames.h"

namespace adarare::triage {

// The names come from the binary, and reports get passed on. So no other kind of file is ever read.
bool is_source_file(const std::filesystem::path& path);

// Printable, with tabs expanded and very long lines cut. None if the file cannot be read.
std::vector<std::string> source_lines(const std::filesystem::path& path);

// The nearest folder that holds a .git, from `folder` upward. Empty if there is none.
std::filesystem::path repository_around(const std::filesystem::path& folder);

// `path` from `root`, with links resolved. Nothing if it is elsewhere, or `root` is empty.
std::optional<std::string> path_below(const std::filesystem::path& root,
                                      const std::filesystem::path& path);

struct SourceLine {
  uint64_t number = 0;
  std::string text;
};

class Sources {
 public:
  // The frame's line and a few on either side.
  std::vector<SourceLine> lines_around(const Frame& frame);

  // Tells the frame's line from the others of its function, and stays the same when lines move:
  // its text, and how often that came before. Without source, its distance from the start.
  std::string anchor(const Frame& frame);

  // Whether the frame's function does nothing but end the program for `caller`: every path through
  // it comes to the call of `callee`, or of abort() or the like. One that a single line calls by
  // name says as much as that line does, so it does not count.
  bool only_gives_up(const Frame& frame, std::string_view callee, const Frame& caller);

 private:
  const std::vector<std::string>& lines_of(const std::string& file);

  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace adarare::triage
