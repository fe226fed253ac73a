// A restart sets nearly all of the corpus aside, and has a second search reach its coverage again
// from the few seeds that are left. The first input to reach an edge decides which bytes all later
// ones are made of, and others may lead further. The second search keeps its own seeds, in memory,
// so afl-fuzz queues only what is new to the whole campaign.
#pragma once

#include <memory>

#include "libadarare/engine/search.h"

namespace adarare::engine {

// Beside what a Stage may, it allocates when a restart begins and when that finds a seed.
class RestartStage final : public stages::Stage {
 public:
  // The tracer, if any, must outlive it.
  RestartStage(const stages::Workshop& shop, config::Settings settings, ProgramFacts program,
               exec::Tracer* tracer);

  void start_burst(const stages::Offer& offer) override;
  exec::Input next(const stages::Offer& offer) override;
  exec::Input next_beside(const stages::Offer& offer, size_t waiting, double seconds) override;
  bool observe(const exec::Execution& run, feedback::Signals& signals) override;
  void earn(double worth) override;
  std::string_view method() const override { return "restart"; }

 private:
  static constexpr size_t kMostBytes = 16 << 20;

  struct Attempt {
    corpus::Seeds seeds{kMostBytes};
    std::vector<exec::SeedId> ancestors;  // by seed: the one in the queue that it comes from
    corpus::Edges edges;
    exec::Trace known;
    std::optional<Search> search;
    std::vector<corpus::Component*> components;

    double seconds = 0;
    double next_review = 0;
    uint64_t edges_at_review = 0;
    double worth_found = 0;  // for the campaign, since that review
    bool is_over = false;
  };

  void begin(const stages::Offer& offer);
  void keep(exec::Bytes bytes, const exec::Origin& origin, exec::SeedId ancestor);
  void review();
  stages::Offer own_offer(const stages::Offer& offer);
  exec::Input adopt(exec::Input input);

  stages::Workshop shop_;
  config::Settings settings_;
  ProgramFacts program_;
  exec::Tracer* tracer_;

  std::unique_ptr<Attempt> attempt_;
  schedule::Strategy strategy_;
  exec::Origin own_origin_;  // of the inputs that wait, as the second search knows them
  exec::Time now_;
  uint64_t unsampled_ = 0;
};

}  // namespace adarare::engine
