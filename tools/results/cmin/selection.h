// Chooses among the inputs that the sieves let through.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/exec/replayer.h"
#include "libadarare/support/files.h"

namespace adarare::cmin {

// What is to be kept: an edge times kClasses, plus the class of its hit count.
using Feature = uint32_t;
inline constexpr uint32_t kClasses = 8;

// With `edges_only`, every class is 0.
std::vector<Feature> features_of(exec::Trace trace, bool edges_only);

class FeatureSet {
 public:
  bool lacks_any(std::span<const Feature> features) const;
  void add(std::span<const Feature> features);
  size_t size() const;
  size_t edges() const;

 private:
  std::vector<uint8_t> classes_;  // By edge, a bit for each.
};

struct Candidate {
  size_t rank = 0;
  exec::Verdict verdict = exec::Verdict::kExited;
  std::string build;  // The sanitized build that failed, if the program itself did not.
  bool is_suspect = false;
  // Its place in the file of Candidates.
  uint64_t offset = 0;
  uint32_t size = 0;
  uint32_t features = 0;
};

struct Selection {
  std::vector<Candidate> kept;    // Both by rank.
  std::vector<Candidate> failed;  // The same contents may be there more than once.
  size_t edges = 0;
  size_t features = 0;
  size_t edges_set_apart = 0;  // Hit only by inputs that fail on a sanitized build.
};

// Their contents and features wait in a file, so that memory is bounded by the map. Throws Error if
// that file fails.
class Candidates {
 public:
  explicit Candidates(const std::filesystem::path& file);

  // Threads may call it at once.
  void add(Candidate candidate, std::string_view contents, std::span<const Feature> features);

  // Takes each feature's input of the least rank, and then drops, the largest first, every input
  // whose features the others have. Any further candidates leave the result as it is.
  Selection select();

  std::string contents(const Candidate& candidate) const;

 private:
  std::vector<Feature> features(const Candidate& candidate) const;
  void read_at(uint64_t offset, void* into, size_t size) const;
  void drop_redundant(std::vector<Candidate>& kept) const;

  std::filesystem::path path_;
  FileDescriptor file_;
  std::mutex mutex_;
  uint64_t end_ = 0;
  std::vector<Candidate> all_;
};

}  // namespace adarare::cmin
