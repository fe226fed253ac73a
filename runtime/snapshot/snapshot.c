#include "runtime/snapshot/snapshot.h"

enum BatchObstacle adarare_take_snapshot(RunEndHandler* on_end) {
  (void)on_end;
  return kBatchLacksSystem;
}
