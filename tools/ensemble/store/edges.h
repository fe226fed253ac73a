// The covered edges of the measured target, by their ids in its program map.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace adarare::store {

struct EdgeRecord {
  uint64_t edge = 0;
  uint64_t turn = 0;  // that first covered it; 0 for the seeds
};

// Throws Error for a damaged list.
std::vector<EdgeRecord> read_edges(const std::filesystem::path& out);

constexpr const char* kEdgesHeader = "edge,turn";

std::string edges_row(const EdgeRecord& record);

}  // namespace adarare::store
