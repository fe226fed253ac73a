#pragma once

#include "libadarare/exec/execution.h"
#include "libadarare/support/archive.h"

namespace adarare::corpus {

// A part of the engine that keeps columns of its own beside the two tables, and has its own section
// of the checkpoint.
class Component {
 public:
  virtual ~Component() = default;

  // The seed may be used from now on. This is the place to allocate for it.
  virtual void admit(exec::SeedId /*seed*/) {}

  virtual void save(Sections& /*sections*/) const {}
  // Called once, when the tables are restored and before any admit(). Returns false if it lacks
  // what it learns from calibration. Throws Error, having changed nothing, if its section is of no
  // use.
  virtual bool restore(const Sections& /*sections*/) { return true; }
};

}  // namespace adarare::corpus
