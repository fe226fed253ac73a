#include "libadarare/afl/ensemble_role.h"

#include <algorithm>
#include <utility>

#include "libadarare/support/hash.h"

namespace adarare::afl {
namespace {

// afl-fuzz gives a seed its systematic stages only once, so they get this long to finish before
// imports cut them short. Nothing is lost with the random ones.
constexpr std::chrono::milliseconds kSystematicGrace{250};

}  // namespace

EnsembleRole::EnsembleRole(const std::filesystem::path& folder, std::unique_ptr<Steering> inner,
                           const Attribution& attribution)
    : inner_(std::move(inner)),
      attribution_(attribution),
      folder_(folder),
      board_(folder),
      imports_(folder / kImportList),
      copies_(open_file(folder / kCopyList, O_WRONLY | O_CREAT | O_APPEND)),
      executions_(board_->executions) {}

void EnsembleRole::queue_new_entry(const char* file) {
  if (runs_import()) {
    write_all(copies_, std::filesystem::path(file).lexically_relative(folder_).native() + '\0');
  }
  inner_->queue_new_entry(file);
}

bool EnsembleRole::queue_get(const char* file) {
  const bool is_accepted = inner_->queue_get(file);
  if (stage_ == Stage::kDryRun) begin_turn(1);
  stage_ = Stage::kSystematic;
  if (is_told_to_park()) park();
  return is_accepted;
}

uint32_t EnsembleRole::fuzz_count(Bytes seed) {
  constexpr uint64_t kLongestFeed = 1 << 30;
  stage_ = Stage::kRandom;
  return std::min(waiting_imports(), kLongestFeed) + inner_->fuzz_count(seed);
}

exec::Input EnsembleRole::fuzz(Bytes seed, Bytes donor, size_t max_size) {
  // Imports that came after fuzz_count take the place of mutants.
  if (waiting_imports() == 0) return inner_->fuzz(seed, donor, max_size);
  return {imports_.next(max_size), {.kind = exec::Origin::kImport}};
}

bool EnsembleRole::post_process(Bytes bytes, const exec::Input& input) {
  if (is_told_to_park() && may_park_before(bytes)) park();
  if ((!runs_import() && hurries()) || !inner_->post_process(bytes, input)) return false;
  ++executions_;
  publish_executions();
  return true;
}

void EnsembleRole::publish_executions() {
  board_->executions.store(executions_ + inner_->executions_in_batches(),
                           std::memory_order_relaxed);
}

// afl-fuzz times a calibration as a whole, so parking in one would make the seed look slow for
// good. After the dry run, a calibration either repeats the input that ran last, or comes right
// after queue_get.
bool EnsembleRole::may_park_before(Bytes input) {
  if (stage_ == Stage::kDryRun) return false;
  const uint64_t content = hash_bytes(exec::as_text(input));
  return std::exchange(last_input_, content).value_or(content) != content;
}

bool EnsembleRole::hurries() const {
  if (stage_ == Stage::kDryRun || waiting_imports() == 0) return false;
  return stage_ != Stage::kSystematic || exec::Clock::now() - woke_at_ > kSystematicGrace;
}

void EnsembleRole::park() {
  publish_executions();
  const exec::Time parked_at = exec::Clock::now();
  board_->fuzzed_before += (parked_at - woke_at_).count();
  uint32_t order = 0;
  while (!TurnBoard::means_fuzz(order = board_->order)) {
    board_->obeyed = order;
    board_->await_order_after(order);
  }
  begin_turn(order);
  inner_->was_parked(woke_at_ - parked_at);
}

void EnsembleRole::begin_turn(uint32_t order) {
  last_input_.reset();
  woke_at_ = exec::Clock::now();
  board_->woke_at = woke_at_.time_since_epoch().count();
  board_->obeyed = order;
}

}  // namespace adarare::afl
