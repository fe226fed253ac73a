#include "llvm-passes/points-to/locations.h"

namespace adarare::points_to {
namespace {

// Further pointers into the object point anywhere in it.
constexpr uint32_t kMostLocationsInObject = 64;

}  // namespace

SetId Locations::start_of(ObjectId object) {
  const LocationId id = intern({object, {}});
  return sets_.make({&id, 1});
}

SetId Locations::move(SetId set, const Offsets& by) {
  const SetId placed = select(set, kPlaced);
  return sets_.unite(sets_.subtract(set, placed), move_placed(placed, by));
}

SetId Locations::move_placed(SetId set, const Offsets& by) {
  if (set == kEmptySet) return set;
  const auto [entry, is_new] = moves_.try_emplace({set, by});
  if (!is_new) return entry->second;

  std::vector<LocationId> moved;
  sets_.for_each(set, [&](LocationId id) {
    const Location from = (*this)[id];
    moved.push_back(intern({from.object, from.offsets + by}));
  });
  if (!std::is_sorted(moved.begin(), moved.end())) std::sort(moved.begin(), moved.end());
  budget_.spend(2 * moved.size());
  budget_.allocate(2 * sizeof(*entry));
  return entry->second = sets_.make(moved);
}

LocationId Locations::intern(Location location) {
  // A misaligned pointer is a cursor over bytes or the address of a small field. Pointers are
  // hardly ever read through either, so its offset is not worth knowing.
  const Object& object = program_.objects[location.object];
  if (object.size == 0 || object.kind == Object::Kind::kUnstructured ||
      location.offsets.divisor() % program_.word != 0) {
    location.offsets = Offsets::anywhere();
  }
  const OffsetsKey key = {location.object, location.offsets};
  if (const auto known = ids_.find(key); known != ids_.end()) return known->second;

  count_by_object_.resize(program_.objects.size());
  if (count_by_object_[location.object] >= kMostLocationsInObject &&
      location.offsets != Offsets::anywhere()) {
    return intern({location.object, Offsets::anywhere()});
  }
  ++count_by_object_[location.object];
  budget_.allocate(4 * sizeof(Location));
  Group group = location.offsets == Offsets::anywhere() ? kAnywhere : kPlaced;
  if (object.size == 0) group = object.kind == Object::Kind::kFunction ? kFunctions : kPlainData;
  groups_[group].push_back(location);
  return ids_[key] = group * kGroupSize + groups_[group].size() - 1;
}

}  // namespace adarare::points_to
