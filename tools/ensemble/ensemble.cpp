#include "tools/ensemble/ensemble.h"

#include "libadarare/support/error.h"
#include "tools/ensemble/campaign.h"
#include "tools/ensemble/cores.h"
#include "tools/ensemble/driver.h"

namespace adarare::ensemble {

void run(const Options& options) {
  check_options(options);
  Display display;
  const dispatch::Say say = [&](const std::string& message) { display.say(message); };
  const Host host{.cores = choose_cores(options.workers, say),
                  .say = say,
                  .say_of_machine = say,
                  .mention = say,
                  .on_turn = [&](const dispatch::TurnRecord& turn) { display.show_turn(turn); }};
  Campaign campaign(options, host);
  keep_to(host.cores);
  set_own_limits();
  try {
    dispatch::Loop& loop = campaign.loop();
    drive(loop, display);
    campaign.finish();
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
