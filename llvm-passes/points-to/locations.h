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
  // Each group has its own range of ids, so that a set's members in it are found at once.
  enum Group : uint8_t {
    kFunctions,
    kPlainData,  // Objects that cannot hold a pointer.
    kAnywhere,   // At an unknown offset.
    kPlaced,     // Only these are changed by a move.
    kGroupCount
  };

  Locations(const Program& program, SharedSets& sets, Budget& budget)
      : program_(program), sets_(sets), budget_(budget) {}

  Location operator[](LocationId id) const { return groups_[id / kGroupSize][id % kGroupSize]; }
  size_t size() const { return ids_.size(); }
  SetId select(SetId set, Group group) const {
    return sets_.slice(set, group * kGroupSize, kGroupSize);
  }

  // The set that holds just the start of the object.
  SetId start_of(ObjectId object);
  SetId move(SetId set, const Offsets& by);

 private:
  static constexpr uint32_t kGroupSize = 1 << 28;

  SetId move_placed(SetId set, const Offsets& by);
  LocationId intern(Location location);

  const Program& program_;
  SharedSets& sets_;
  Budget& budget_;
  std::vector<Location> groups_[kGroupCount];
  std::vector<uint32_t> count_by_object_;
  OffsetsMap<LocationId> ids_;
  OffsetsMap<SetId> moves_;
};

}  // namespace adarare::points_to
