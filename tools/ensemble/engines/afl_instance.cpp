#include "tools/ensemble/engines/afl_instance.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "libadarare/mutate/mutant.h"

namespace adarare::engines {

// afl-fuzz cannot park in its dry run, so that is kept short, and the other seeds are fed.
void AflInstance::prepare_first_turn(Files seeds) {
  constexpr size_t kMostDryRunSeeds = 16;
  std::vector<std::filesystem::path> fed;
  size_t copied = 0;
  for (const std::filesystem::path& seed : seeds) {
    std::error_code unreadable;
    const uintmax_t size = copied < kMostDryRunSeeds ? file_size(seed, unreadable) : 0;
    if (size == 0 || size > mutate::kMaxInputSize) {
      fed.push_back(seed);
    } else {
      copy_file(seed, folder() / "seeds" / std::to_string(copied++));
    }
  }
  if (copied == 0) replace_file(folder() / "seeds/0", "\n");  // afl-fuzz needs one.
  board_.emplace(folder());
  resume(fed);
}

void AflInstance::resume(Files imports) {
  std::string paths;
  for (const std::filesystem::path& input : imports) paths.append(absolute(input)).push_back('\0');
  const std::filesystem::path list = folder() / afl::kImportList;
  FileDescriptor file = open_file(list, O_WRONLY | O_CREAT | O_APPEND);
  if (!write_all(file, paths) || !file.close()) {
    throw Error("cannot write {}: {}", list.string(), std::strerror(errno));
  }
  (*board_)->imports += imports.size();
  (*board_)->give_next_order();
}

// Without -t, afl-fuzz gives up over a seed that times out on its build. With -t it skips the seed.
bool AflInstance::carries_on() {
  return log().last_words().ends_with("results in a timeout") &&
         !std::exchange(limits().keeps_timeout, true);
}

State AflInstance::observe() {
  const afl::MappedBoard& board = *board_;
  const uint32_t obeyed = board->obeyed;
  usage_.executions = board->executions;
  if (afl::TurnBoard::means_fuzz(obeyed)) {
    const Clock::time_point woke_at{Clock::duration(board->woke_at)};
    usage_.fuzzing = fuzzed_before_ + (Clock::now() - woke_at);
    return State::kRunning;
  }
  if (obeyed != board->order) return State::kStarting;
  usage_.fuzzing = fuzzed_before_ = Clock::duration(board->fuzzed_before);
  return State::kParked;
}

}  // namespace adarare::engines
