// Work on several cores, with progress on standard error, that a signal can end cleanly.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string_view>

namespace adarare::triage {

// Set by SIGINT, SIGTERM or SIGHUP during in_parallel(), unless the signal was being ignored.
const std::atomic<bool>& interruption();

// Those that this process may use.
size_t usable_cores();

// Calls `work` with each index below `count`. Progress reads as "Replayed 3 of 10" for that `verb`.
// Throws what `work` throws, or Error after an interruption.
void in_parallel(size_t count, size_t jobs, std::string_view verb,
                 const std::function<void(size_t)>& work);

}  // namespace adarare::triage
