// The library in an afl-fuzz that is one of an ensemble's engines. It parks the process between
// turns, feeds it the other engines' finds, and leaves all else to the steering that it wraps.
//
// An import is queued only if it runs as a mutant of our own stage, and that stage comes once per
// seed. To get there soon, the role has afl-fuzz drop the executions in between.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

#include "libadarare/afl/attribution.h"
#include "libadarare/afl/import_reader.h"
#include "libadarare/afl/steering.h"
#include "libadarare/afl/turn_board.h"

namespace adarare::afl {

class EnsembleRole final : public Steering {
 public:
  EnsembleRole(const std::filesystem::path& folder, std::unique_ptr<Steering> inner,
               const Attribution& attribution);

  void queue_new_entry(const char* file) override;
  bool queue_get(const char* file) override;
  uint32_t fuzz_count(Bytes seed) override;
  exec::Input fuzz(Bytes seed, Bytes donor, size_t max_size) override;
  const char* describe() override {
    return runs_import() ? Steering::describe() : inner_->describe();
  }
  bool post_process(Bytes bytes, const exec::Input& input) override;

 private:
  enum class Stage {
    kDryRun,
    kSystematic,  // trimming, CmpLog and the deterministic stage
    kRandom,      // our own stage, and all that follow it
  };

  bool is_told_to_park() const { return !TurnBoard::means_fuzz(board_->order); }
  uint64_t waiting_imports() const { return board_->imports - imports_.count(); }
  bool runs_import() const {
    return attribution_.is_from_our_stage() && attribution_.origin().kind == exec::Origin::kImport;
  }
  bool may_park_before(Bytes input);
  bool hurries() const;
  void publish_executions();
  void park();
  void begin_turn(uint32_t order);

  std::unique_ptr<Steering> inner_;
  const Attribution& attribution_;
  std::filesystem::path folder_;
  MappedBoard board_;
  ImportReader imports_;
  FileDescriptor copies_;
  uint64_t executions_;  // but for this process's batches
  Stage stage_ = Stage::kDryRun;
  exec::Time woke_at_;
  std::optional<uint64_t> last_input_;  // Its hash, kept only while looking for a place to park.
};

}  // namespace adarare::afl
