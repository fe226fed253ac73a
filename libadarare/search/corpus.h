// The fuzzer's queue, as files. They are read when needed, so memory does not grow with their
// size, and a seed that the fuzzer has trimmed is used as trimmed.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "libadarare/coverage/seeds.h"
#include "libadarare/search/focus.h"

namespace adarare::search {

using Bytes = std::span<const uint8_t>;
using coverage::SeedId;

struct CorpusEntry {
  std::string file;
  size_t size = 0;  // when it was last read
  uint64_t mutants = 0;
  double seconds = 0;  // that its mutants took
  Focus focus;
};

class Corpus {
 public:
  Corpus();

  // Ids count from 0.
  void add(std::string file) { entries_.push_back({.file = std::move(file)}); }
  size_t size() const { return entries_.size(); }
  CorpusEntry& operator[](SeedId id) { return entries_[id]; }
  const CorpusEntry& operator[](SeedId id) const { return entries_[id]; }

  // Up to mutate::kMaxInputSize bytes, valid until another seed is read. Empty if the file cannot
  // be read. Does not allocate.
  Bytes read(SeedId id);

 private:
  std::vector<CorpusEntry> entries_;
  std::vector<uint8_t> buffer_;
};

}  // namespace adarare::search
