#include "tools/ensemble/ensemble.h"

#include "libadarare/support/error.h"
#include "tools/ensemble/campaign.h"
#include "tools/ensemble/cores.h"
#include "tools/ensemble/driver.h"
#include "tools/ensemble/sharing.h"

namespace adarare::ensemble {

share::Identity identity_of(const Options& options) {
  return identity_of(false, {shared_name(options.harness)}, options.harness.target.front());
}

void run(const Options& options) {
  check_options(options);
  Display display;
  const dispatch::Say say = [&](const std::string& message) { display.say(message); };
  const std::vector<int> cores = choose_cores(options.workers, say);
  std::unique_ptr<share::Node> node;
  if (options.share.is_wanted()) {
    node = std::make_unique<share::Node>(share::Node::Plan{options.share,
                                                           identity_of(options),
                                                           {shared_name(options.harness)},
                                                           options.harness.out,
                                                           cores.size(),
                                                           say});
  }
  const Host host{.cores = cores,
                  .say = say,
                  .say_of_machine = say,
                  .mention = say,
                  .on_turn = [&](const dispatch::TurnRecord& turn) { display.show_turn(turn); },
                  .node = node.get()};
  Campaign campaign(options, host);
  keep_to(host.cores);
  set_own_limits();
  try {
    dispatch::Loop& loop = campaign.loop();
    drive(loop, display, node.get());
    campaign.finish();
    if (node) node->leave(dispatch::ending_name(loop.ending().value()));
    display.show_ending(loop.ending().value(), loop.status());
    if (loop.ending() == dispatch::Ending::kNoEngines) {
      throw Error("no engine is left. Their logs are under {}.",
                  (options.harness.out / store::kInstancesFolder).string());
    }
  } catch (const std::exception& failure) {
    campaign.fail(failure);
    throw;
  }
}

}  // namespace adarare::ensemble
