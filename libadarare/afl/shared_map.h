// A read-only view of the coverage map that afl-fuzz shares with its target.
#pragma once

#include <cstddef>

#include "libadarare/exec/trace.h"

namespace adarare::afl {

class SharedMap {
 public:
  // The map exists from the first execution on. The view is empty if there is none, as under -n.
  SharedMap();
  SharedMap(const SharedMap&) = delete;
  SharedMap& operator=(const SharedMap&) = delete;
  ~SharedMap();

  // The segment is megabytes long whatever the target needs. afl-fuzz clears the part in use before
  // each run, so the first page that is not resident bounds it once there has been a run.
  void fit_to_resident_pages();
  void fit_to(size_t entries);

  // Empty until fitted.
  exec::Trace trace() const { return segment_.first(size_); }

 private:
  exec::Trace segment_;
  size_t size_ = 0;
};

// After a crash or a timeout, afl-fuzz rewrites the map to 1 for "not hit" and 128 for "hit".
bool is_simplified(exec::Trace trace);

// Whether each count could be a bucket's bit.
bool looks_bucketed(exec::Trace trace);

}  // namespace adarare::afl
