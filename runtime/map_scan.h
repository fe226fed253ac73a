// Looks for news in a run's map, and clears it for the next run. Most of a map is zero, so both
// work on a list of the lines that were hit.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct Map {
  uint8_t* counts;
  const uint8_t* seen;  // for each entry, a bit for each bucket that is not news
  uint32_t lines;
  bool has_avx2;
};

// `hit` has room for every line. Returns how many it lists.
uint32_t adarare_list_hit_lines(const struct Map* map, uint32_t* hit);
bool adarare_has_news(const struct Map* map, const uint32_t* hit, uint32_t count);
uint64_t adarare_hash_edge_set(const struct Map* map, const uint32_t* hit, uint32_t count);
void adarare_clear_lines(const struct Map* map, const uint32_t* hit, uint32_t count);
