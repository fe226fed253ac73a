// Merges a share folder's small packs into few, so that listing it stays cheap. Any number of
// processes may do so at once, while nodes run, and be killed at any point: a pack is removed only
// when all that it holds is on the disk in another, and a large pack is never removed.
#pragma once

#include <cstdint>
#include <functional>

#include "tools/ensemble/share/folder.h"

namespace adarare::share {

struct Compaction {
  uint64_t removed = 0;
  uint64_t written = 0;
};

// Keeps every distinct input, and leaves a pack that is not sound where it is. Also removes
// replaced heartbeats and old drafts. Calls `on_pack` before each. Throws Error if a write fails.
Compaction compact(Reader& reader, Publisher& publisher, const std::function<void()>& on_pack);

}  // namespace adarare::share
