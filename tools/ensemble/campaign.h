// One target's ensemble, set up in its folder and ready to be stepped.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <vector>

#include "tools/ensemble/claim.h"
#include "tools/ensemble/dispatch/loop.h"
#include "tools/ensemble/engines/catalogue.h"
#include "tools/ensemble/options.h"
#include "tools/ensemble/share/node.h"
#include "tools/ensemble/store/failure.h"

namespace adarare::ensemble {

// What a campaign gets from the command that runs it.
struct Host {
  std::vector<int> cores;
  bool lends_workers = false;
  bool wants_one_engine = false;  // The strongest that can run, unless the options name engines.
  dispatch::Say say;
  dispatch::Say say_of_machine;  // What holds for any target.
  dispatch::Say mention;         // What is a matter of course.
  std::function<void(const dispatch::TurnRecord&)> on_turn;
  share::Node* node = nullptr;  // With --share.
};

class Campaign {
 public:
  // Starts no fuzzer yet. Throws Error if there is none to start, or if the folder is refused.
  Campaign(const Options& options, const Host& host);

  dispatch::Loop& loop() { return loop_.value(); }
  const dispatch::Loop& loop() const { return loop_.value(); }

  // Each records how the run ended, for `adarare status`.
  void finish();
  void fail(const std::exception& failure) const;

 private:
  std::filesystem::path out_;
  harness::Harness harness_;
  engines::Catalogue catalogue_;
  Claim claim_;
  std::optional<store::FailureNote> note_;
  std::optional<dispatch::Loop> loop_;
};

}  // namespace adarare::ensemble
