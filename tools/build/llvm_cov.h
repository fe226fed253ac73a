// Runs LLVM's tools for source-based coverage.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace adarare::build {

class LlvmCov {
 public:
  using Paths = std::vector<std::filesystem::path>;

  // Throws Error if the folder lacks llvm-profdata or llvm-cov. Each method throws it if they fail.
  explicit LlvmCov(std::filesystem::path programs);

  // Adds up raw or merged profiles, of which there may be none.
  void merge(const Paths& profiles, const std::filesystem::path& sum) const;

  // What `llvm-profdata show` prints of every function.
  std::string show(const std::filesystem::path& profile) const;

  // What `llvm-cov export` prints of the objects, with those options.
  std::string exported(const Paths& objects, const std::filesystem::path& profile,
                       std::vector<std::string> options) const;

 private:
  std::string run(const char* tool, const char* verb, const std::vector<std::string>& words) const;

  std::filesystem::path programs_;
};

}  // namespace adarare::build
