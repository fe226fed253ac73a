#include "libadarare/mutate/size_field.h"

#include <algorithm>

#include "libadarare/mutate/word.h"

namespace adarare::mutate {
namespace {

// Bytes inserted at a range's start join it, unless the range before takes them or they would come
// before the header that this one begins with.
bool grows_at_start(const SizeField& field, bool another_ends_there) {
  if (field.start == 0 || field.start == field.end) return true;
  return !another_ends_there && field.start != field.position;
}

}  // namespace

void FieldTracker::start(std::span<const SizeField> fields, size_t input_size) {
  count_ = 0;
  for (const SizeField& field : fields.first(std::min(fields.size(), kMaxSizeFields))) {
    if (field.width > sizeof(uint64_t) || size_t{field.position} + field.width > input_size)
      continue;
    if (field.start <= field.end && field.end <= input_size) {
      tracked_[count_++] = {field, field.length()};
    }
  }
}

void FieldTracker::replaced(size_t offset, size_t old_length, size_t new_length) {
  const size_t old_end = offset + old_length;
  const auto moved = [&](size_t place) -> uint32_t {
    return place >= old_end ? place - old_length + new_length
                            : std::min(place, offset + new_length);
  };
  const std::span all = std::span(tracked_).first(count_);
  const bool ends_a_range = std::any_of(
      all.begin(), all.end(), [&](const Tracked& entry) { return entry.field.end == offset; });

  count_ = 0;
  for (Tracked entry : all) {
    SizeField& field = entry.field;
    if (field.is_cut_by(offset, old_end)) continue;
    const bool start_stays = field.start == offset && grows_at_start(field, ends_a_range);
    if (!start_stays) field.start = moved(field.start);
    field.end = moved(field.end);
    field.position = moved(field.position);
    tracked_[count_++] = entry;
  }
}

void FieldTracker::write(std::span<uint8_t> input) const {
  for (const auto& [field, first_length] : std::span(tracked_).first(count_)) {
    if (field.length() == first_length || !field.can_hold(field.length())) continue;
    uint8_t* bytes = input.data() + field.position;
    if (load_word(bytes, field.width, field.big_endian) == first_length) {
      store_word(bytes, field.width, field.big_endian, field.length());
    }
  }
}

}  // namespace adarare::mutate
