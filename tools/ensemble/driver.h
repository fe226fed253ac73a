// Runs a dispatch loop in real time.
#pragma once

#include "tools/ensemble/dispatch/loop.h"
#include "tools/ensemble/display.h"
#include "tools/ensemble/share/node.h"

namespace adarare::ensemble {

// The first SIGINT, SIGTERM or SIGHUP stops the loop, which then evaluates what is left. A second
// leaves that to the next run. Either way, what is stored is on the disk when this returns.
// `node` may be null.
void drive(dispatch::Stepped& loop, Display& display, share::Node* node);

}  // namespace adarare::ensemble
