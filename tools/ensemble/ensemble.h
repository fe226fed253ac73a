// `adarare ensemble`: turns what the user asked for into a dispatch loop on real engines.
//
// run() checks the options.h and chooses cores.h. campaign.h makes a job.h of the target, and takes
// the folder (claim.h). driver.h then steps dispatch/ in real time, while display.h shows it. The
// loop asks scheduling/ which of engines/ runs next, and keeps its records in the files of store/.
// project/ runs many such campaigns on the same cores, and sharing.h joins one to other machines.
#pragma once

#include "tools/ensemble/options.h"
#include "tools/ensemble/share/folder.h"

namespace adarare::ensemble {

// Runs until the time is up, coverage stalls or a signal comes. Throws Error if it cannot start or
// go on.
void run(const Options& options);

// What a share folder knows the campaign by. Throws Error if there is no such target.
share::Identity identity_of(const Options& options);

}  // namespace adarare::ensemble
