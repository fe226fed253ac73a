// AFL_TARGET_ENV: the variables that afl-fuzz gives its target. Whatever else runs the target must
// give it the same, or the two would disagree on what crashes.
#pragma once

#include <map>
#include <string>

#include "libadarare/exec/process_tree.h"

namespace adarare::exec {

class TargetVariables {
 public:
  // Throws Error if AFL_TARGET_ENV is malformed.
  TargetVariables();

  // From AFL_TARGET_ENV, or else from our own environment. Empty if it is in neither.
  std::string value_of(const std::string& name) const;

  const std::map<std::string, std::string>& values() const { return values_; }

  // Adds those that `launch` does not set already. Its command must be complete.
  void add_to(Launch& launch) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace adarare::exec
