// The members of points-to sets: places in objects, numbered densely.

#pragma once

#include <vector>

#include "llvm-passes/points-to/program.h"
#include "llvm-passes/points-to/shared_sets.h"

namespace adarare::points_to {

using LocationId = uint32_t;

struct Location {
  ObjectId object;
  Offsets offsets;
};

class Locations {
 public:
  Locations(const Program& program, SharedSets& sets, Budget& budget)
      : program_(program), sets_(sets), budget_(budget) {}

  Location operator[](LocationId id) const { return locations_[id]; }
  size_t size() const { return locations_.size(); }

  // The set that holds just the start of the object.
  SetId start_of(ObjectId object);
  SetId move(SetId set, const Offsets& by);

 private:
  LocationId intern(Location location);

  const Program& program_;
  SharedSets& sets_;
  Budget& budget_;
  std::vector<Location> locations_;
  std::vector<uint32_t> count_by_object_;
  OffsetsMap<LocationId> ids_;
  OffsetsMap<SetId> moves_;
};

}  // namespace adarare::points_to
