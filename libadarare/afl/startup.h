#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "libadarare/afl/session.h"

namespace adarare::afl {

// All that the library is in one afl-fuzz process.
struct Library {
  // Reads the settings, the tokens and what an earlier run left. Throws Error for what must stop
  // the run. A bad setting or dictionary does so before any file is changed.
  explicit Library(uint32_t afl_seed);

  // Once every mutator is loaded. Throws Error if none of them, nor AFL++, will make an input.
  void check_that_something_mutates();

  std::optional<Invocation> invocation;
  Attribution attribution;
  std::unique_ptr<Steering> steering;  // never null
  Session* session = nullptr;          // within `steering`, if there is one
  engine::WarnOnce warn_failure;

 private:
  std::unique_ptr<Session> start_session(uint32_t afl_seed);

  bool needs_another_mutator_ = false;
};

}  // namespace adarare::afl
