// The one place that works out who made each run. afl-fuzz does not say, so it follows from the
// order of the callbacks:
//
//   fuzz_count  fuzz post_process [post_process...]  fuzz post_process ...  fuzz
//                    our input     repeats of it                            nothing: the end
//
// afl-fuzz is asked for one input more than we mean to make. That last call of fuzz() marks where
// its own stages begin, and until then every run and every find is ours.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "libadarare/exec/execution.h"
#include "libadarare/mutate/mutant.h"

namespace adarare::afl {

class Attribution {
 public:
  // FrameShift (4.40c on) writes the size fields of the entry whose turn it is over whatever is
  // about to run. Our inputs are of other seeds, so `undoes_frameshift` has their bytes put back.
  explicit Attribution(bool undoes_frameshift)
      : pristine_(undoes_frameshift ? mutate::kMaxInputSize : 0) {}

  // From queue_get. Our stage may have been abandoned without its last call.
  void start_entry() {
    in_dry_run_ = false;
    ours_.reset();
  }

  // Returns what to tell afl-fuzz.
  uint32_t start_stage(uint32_t inputs) { return calls_left_ = inputs > 0 ? inputs + 1 : 0; }

  // From fuzz, before anything is made. Returns whether this is the call that ends the stage.
  bool ends_stage() {
    ours_.reset();
    return calls_left_ > 0 && --calls_left_ == 0;
  }

  void hand_out(const exec::Input& input) {
    if (input.bytes.empty()) return;
    ours_ = input;
    has_run_ = false;
    if (!pristine_.empty()) std::ranges::copy(input.bytes, pristine_.begin());
  }

  // From post_process, which comes before every run.
  const exec::Input& announce(exec::Bytes bytes) {
    if (ours_ && !has_run_) {
      has_run_ = true;
      if (!pristine_.empty()) {
        std::copy_n(pristine_.begin(), ours_->bytes.size(), ours_->bytes.begin());
      }
      return last_ = *ours_;
    }
    if (is_mapped_file(bytes)) {
      ours_.reset();
      return last_ = {.origin = {.kind = exec::Origin::kImport}};
    }
    if (in_dry_run_) return last_ = {.origin = {.kind = exec::Origin::kDryRun}};
    if (!ours_) return last_ = {};
    last_ = {ours_->bytes, ours_->origin};
    if (last_.origin.is_first_offer()) last_.origin.kind = exec::Origin::kRepeat;
    return last_;
  }

  // Of the last run, and so of a find that afl-fuzz announces now.
  const exec::Origin& origin() const { return last_.origin; }
  bool is_from_our_stage() const { return ours_ && has_run_; }

 private:
  // afl-fuzz runs an import straight from a mapping of its file, which starts on a page, while its
  // mutants follow an allocator's header. 4.04c gives no other sign of an import.
  static bool is_mapped_file(exec::Bytes input) {
    constexpr uintptr_t kSmallestPage = 4096;
    return reinterpret_cast<uintptr_t>(input.data()) % kSmallestPage == 0;
  }

  bool in_dry_run_ = true;
  uint32_t calls_left_ = 0;
  std::optional<exec::Input> ours_;  // what fuzz() last gave, while our stage lasts
  bool has_run_ = false;
  exec::Input last_;
  std::vector<uint8_t> pristine_;
};

}  // namespace adarare::afl
