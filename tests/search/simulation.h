// A fuzzer and a target in one process, for the search to work on.
#pragma once

#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "libadarare/search/search.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::search {

inline ComparisonSite with_constant(ComparisonKind kind, uint8_t width, bool is_signed = false) {
  return {.kind = kind, .width = width, .is_signed = is_signed, .right_is_constant = true};
}

inline binary::ComparisonTable table_of(const std::vector<ComparisonSite>& sites) {
  return {.segment_size = sizeof(binary::ComparisonLog) + sites.size(), .sites = sites};
}

// One execution, which does what the compiler's instrumentation would.
class Run {
 public:
  Run(Bytes input, Tracer* tracer) : input_(input), tracer_(tracer) {}

  // 0 beyond the end.
  uint64_t byte(size_t at) const { return at < input_.size() ? input_[at] : 0; }
  uint64_t little(size_t at, size_t width) const {
    return width == 0 ? 0 : byte(at) | little(at + 1, width - 1) << 8;
  }
  uint64_t big(size_t at, size_t width) const {
    return width == 0 ? 0 : byte(at + width - 1) | big(at, width - 1) << 8;
  }
  std::string text(size_t at, size_t length) const {
    std::string text;
    for (size_t i = 0; i < length; ++i) text += static_cast<char>(byte(at + i));
    return text;
  }

  void record(SiteId site, uint64_t left, uint64_t right = 0) {
    if (take(site)) log().integers.at(log().integer_count++) = {site, 0, left, right};
  }
  bool equal(SiteId site, uint64_t left, uint64_t right) {
    record(site, left, right);
    return left == right;
  }
  bool equal(SiteId site, std::string_view left, std::string_view right) {
    if (take(site)) {
      binary::BytesRecord& entry = log().bytes.at(log().bytes_count++);
      entry = {site, static_cast<uint16_t>(left.size()), static_cast<uint16_t>(right.size())};
      std::ranges::copy(left, entry.left.begin());
      std::ranges::copy(right, entry.right.begin());
    }
    return left == right;
  }

  void hit(size_t edge) { trace.at(edge) = 1; }

  binary::ComparisonLog& log() {
    return *reinterpret_cast<binary::ComparisonLog*>(tracer_->channel().armed().data() -
                                                     sizeof(binary::ComparisonLog));
  }

  std::array<uint8_t, 256> trace = {1};

 private:
  bool take(SiteId site) {
    if (tracer_ == nullptr || tracer_->channel().armed()[site] == 0) return false;
    --tracer_->channel().armed()[site];
    return true;
  }

  Bytes input_;
  Tracer* tracer_;
};

inline uint64_t nth_draw(uint64_t seed, int draws) {
  Random random(seed);
  while (--draws > 0) random.next();
  return random.next();
}

using Program = std::function<void(Run&)>;

// Keeps each input that hits a new edge, as afl-fuzz would. An execution takes 50 microseconds.
class Simulation {
 public:
  Simulation(Mechanisms mechanisms, Program program, const std::vector<std::string>& seeds,
             uint64_t random_seed = 7)
      : program_(std::move(program)),
        havoc_({}, nth_draw(random_seed, 2)),
        search_(std::move(mechanisms), havoc_, history_, nth_draw(random_seed, 3)) {
    for (const std::string& seed : seeds) keep(seed, false);
    first_seeds_ = seeds.size();
  }

  // Returns the input.
  Bytes step() {
    const std::span<uint8_t> input = search_.next({.max_size = max_size, .knobs = {0, 1}}, now_);
    if (post_process) post_process(input);
    Run run(input, search_.tracer());
    program_(run);
    history_.measure_rarity(run.trace, 1);
    parent = search_.executed(run.trace, now_ += std::chrono::microseconds(50));
    const bool is_new = history_.merge(run.trace, exec::Counts::kRaw) > 0;
    if (++executions_ > first_seeds_ && is_new) {
      keep({input.begin(), input.end()}, true);
    }
    return input;
  }

  bool reaches(EdgeId edge, int executions) {
    while (history_.hits(edge) == 0 && executions-- > 0) step();
    return history_.hits(edge) > 0;
  }

  size_t edges() const { return history_.edges_covered(); }
  size_t seeds() const { return search_.seed_count(); }

  size_t max_size = 4096;
  std::function<void(std::span<uint8_t>)> post_process;  // another mutator's
  std::optional<SeedId> parent;
  testing::ScratchFolder folder;

 private:
  void keep(const std::string& input, bool is_own) {
    const std::string file = folder.write(std::to_string(seeds()), input);
    is_own ? search_.add_own_find(file) : search_.add_seed(file, std::nullopt);
  }

  Program program_;
  mutate::Havoc havoc_;
  coverage::EdgeHistory history_;
  Search search_;
  Time now_;
  size_t executions_ = 0;
  size_t first_seeds_ = 0;
};

}  // namespace adarare::search
