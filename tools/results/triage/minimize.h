// Shrinks an input by deleting ever smaller blocks of it, as delta debugging does.
#pragma once

#include <functional>
#include <string>

namespace adarare::triage {

struct Minimized {
  std::string input;
  bool is_minimal = false;  // No single byte can go.
};

// Stops early once `may_go_on` says no. Never tries the empty input, which drivers skip.
Minimized minimize(std::string input, const std::function<bool(const std::string&)>& still_fails,
                   const std::function<bool()>& may_go_on);

}  // namespace adarare::triage
