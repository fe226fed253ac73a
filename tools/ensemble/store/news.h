// What an ensemble tells other machines, and what it hears from them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/ensemble/store/inputs.h"

namespace adarare::store {

// An edge of the measured build, times eight, plus the class of its hit count.
using Feature = uint32_t;

constexpr Feature feature_of(uint32_t edge, int count_class) { return edge * 8 + count_class; }
constexpr uint32_t edge_of(Feature feature) { return feature / 8; }

// A stored input that others may want.
struct News {
  Kind kind = Kind::kCorpus;
  uint64_t hash = 0;
  // Those that it was the first to show here. None for a crash, for a hang, and for any input of a
  // target whose edges cannot be seen.
  std::vector<Feature> features;
};

struct Import {
  Kind kind = Kind::kCorpus;
  std::string node;  // that published it
  std::string contents;
};

}  // namespace adarare::store
