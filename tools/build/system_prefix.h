// Warnings about /usr/local. A script that was written for a throwaway container may install its
// instrumented libraries there, where the machine's other builds would pick them up.
//
// The script is not stopped or redirected, since it may go on to read what it installed.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace adarare::build {

class SystemPrefix {
 public:
  // Notes what the prefix holds now.
  SystemPrefix();

  // Whether the prefix is writable, and the command or a script that it names seems to install
  // more often than it chooses a prefix.
  static bool is_at_risk_from(const std::vector<std::string>& command);

  // What has appeared or been replaced at the top of its bin, include and lib since the last call.
  std::vector<std::string> take_changes();

 private:
  std::map<std::string, std::filesystem::file_time_type> entries_;
};

}  // namespace adarare::build
