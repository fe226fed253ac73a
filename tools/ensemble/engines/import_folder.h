// How inputs reach a fuzzer that reads folders: `seeds` as it starts, and `imports` as it runs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace adarare::engines {

class ImportFolders {
 public:
  explicit ImportFolders(const std::filesystem::path& instance)
      : seeds_(instance / "seeds"), imports_(instance / "imports") {}

  // Only while the fuzzer is not running.
  void add_seeds(std::span<const std::filesystem::path> files);
  void add_imports(std::span<const std::filesystem::path> files, uintmax_t cut_at);

  // Call often: each file that the fuzzer writes among the imports hides the last batch from it.
  void restamp() const;

  // Removes our inputs that have the same contents as `file`. Returns whether there were any.
  bool withdraw(const std::filesystem::path& file) const;

 private:
  std::filesystem::path next_name();

  std::filesystem::path seeds_;
  std::filesystem::path imports_;
  uint64_t count_ = 0;
  std::filesystem::file_time_type stamp_;
};

}  // namespace adarare::engines
