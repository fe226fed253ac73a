// Cuts a find down before afl-fuzz sees it, to what its new coverage needs.
//
// afl-fuzz trims only what leaves the whole path unchanged, and only when a seed's turn comes. By
// then every find of a large seed is as large as its parent, and so are the finds made of those.
#pragma once

#include <algorithm>
#include <vector>

#include "libadarare/exec/batch_executor.h"
#include "libadarare/mutate/mutant.h"

namespace adarare::stages {

// It takes out ever smaller blocks, from the end. Only the constructor allocates.
class Trimmer {
 public:
  // Below this, size costs little, and what a find does not need is material for its mutants.
  static constexpr size_t kSmallEnough = 4096;

  Trimmer() { news_.reserve(kMostNews); }

  void start(const exec::BatchExecutor::Run& find, const exec::Novelty& novelty,
             size_t least_size) {
    news_.clear();
    exec::for_each_hit(find.trace, [&](exec::EdgeId edge, uint8_t count) {
      if (novelty.is_new(edge, count) && news_.size() < kMostNews) {
        news_.push_back({edge, exec::bucket_bit(count)});
      }
    });
    best_.reset(find.input.bytes, mutate::kMaxInputSize);
    least_size_ = least_size;
    block_ = best_.size() / 2;
    end_ = best_.size();
    tries_left_ = kMostTries;
  }

  // The next input to try. Empty when there is none.
  exec::Bytes next() {
    while (tries_left_ > 0 && best_.size() > kSmallEnough && block_ >= best_.size() / kFinestCut) {
      if (end_ >= block_ && best_.size() - block_ >= std::max(least_size_, kSmallEnough / 2)) {
        --tries_left_;
        end_ -= block_;
        trial_.reset(best_.bytes(), mutate::kMaxInputSize);
        trial_.erase(end_, block_);
        return trial_.bytes();
      }
      block_ /= 2;
      end_ = best_.size();
    }
    return {};
  }

  // The run of that input.
  void observe(const exec::BatchExecutor::Run& run) {
    if (run.outcome == exec::Outcome::kTimedOut) tries_left_ = 0;
    if (run.outcome != exec::Outcome::kOk || run.trace.empty()) return;
    const auto is_kept = [&](const News& news) {
      return exec::bucket_bit(run.trace[news.edge]) == news.bucket;
    };
    if (std::ranges::all_of(news_, is_kept)) std::swap(best_, trial_);
  }

  exec::Bytes best() { return best_.bytes(); }

 private:
  static constexpr size_t kMostNews = 4096;
  // Together they keep a find that cannot shrink to about 15 runs, as many as afl-fuzz spends on
  // it.
  static constexpr size_t kFinestCut = 12;
  static constexpr size_t kMostTries = 96;

  struct News {
    exec::EdgeId edge;
    uint8_t bucket;
  };

  std::vector<News> news_;
  mutate::Mutant best_;
  mutate::Mutant trial_;
  size_t least_size_ = 0;
  size_t block_ = 0;
  size_t end_ = 0;  // of the block that is tried next
  size_t tries_left_ = 0;
};

}  // namespace adarare::stages
