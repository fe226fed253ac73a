// A project's loop: it lends each free worker to the ensemble of one harness, for one turn.
//
// An ensemble is opened for its first turn, and stays open with its fuzzers parked, so that they
// keep what they have learnt. When too many fuzzers are alive, the least promising is closed; its
// next turn resumes it from its corpus. A harness that fails is given up, and the others go on.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/ensemble/campaign.h"
#include "tools/ensemble/display.h"
#include "tools/ensemble/scheduling/rota.h"
#include "tools/ensemble/store/project.h"

namespace adarare::project {

struct Plan {
  std::filesystem::path out;
  // For each harness of the manifest; nothing for one that is not in this run.
  std::vector<std::optional<ensemble::Options>> harnesses;
  std::vector<int> cores;
  bool wants_one_engine = true;
  size_t instance_limit = 0;
  scheduling::RotaOptions rota;
  share::Node* node = nullptr;  // With --share.
};

class Lender final : public dispatch::Stepped {
 public:
  // Resumes from the project's log. It notes and stores each harness's problem in `manifest`.
  Lender(Plan plan, store::ProjectManifest& manifest, ensemble::Display& display);

  std::optional<dispatch::Pause> step(int64_t run_ms) override;
  void stop(dispatch::Ending why) override;
  std::vector<std::filesystem::path> take_unsynced() override;
  void close() override;
  void save_clock() const override { store::write_clock(plan_.out, now_ms()); }
  int64_t now_ms() const override { return start_ms_ + run_ms_; }
  dispatch::Status status() const override;

  dispatch::Ending ending() const { return ending_.value(); }

  // The harnesses of this run that it has not come to.
  std::vector<std::string> unreached() const;

 private:
  struct Member {
    std::unique_ptr<ensemble::Campaign> campaign;  // While it is open.
    int64_t opened_ms = 0;                         // of this run
    bool was_reached = false;
    dispatch::EngineStatus totals;  // of every run
    dispatch::Status last;          // when its last turn ended
    std::set<std::string> said;
  };

  struct Worker {
    std::optional<scheduling::Loan> loan;
    std::optional<dispatch::TurnRecord> turn;  // Once the harness's ensemble has logged it.
  };

  void recall_turns();
  void lend(size_t worker);
  void open(size_t harness);
  void advance(size_t harness, dispatch::Pause& pause);
  void take_back(size_t worker);
  void count(const store::ProjectTurn& turn);
  void make_room();
  void shut(size_t harness);
  template <typename Work>
  void attempt(size_t harness, Work work);
  size_t workers_of(size_t harness) const;

  Plan plan_;
  store::ProjectManifest& manifest_;
  ensemble::Display& display_;
  scheduling::Rota rota_;
  store::TableWriter log_;
  std::vector<Member> members_;
  std::vector<Worker> workers_;
  std::set<std::string> said_of_machine_;
  std::vector<std::filesystem::path> unsynced_;  // of ensembles that have been closed
  uint64_t turns_ = 0;
  int64_t start_ms_ = 0;
  int64_t run_ms_ = 0;
  std::optional<dispatch::Ending> ending_;
};

}  // namespace adarare::project
