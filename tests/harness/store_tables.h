// An ensemble's tables, read whole. The product reads them a row at a time.
#pragma once

#include "tools/ensemble/store/decisions.h"
#include "tools/ensemble/store/inputs.h"

namespace adarare::store {

template <typename Reader, typename Record>
std::vector<Record> read_all(const std::filesystem::path& out) {
  std::vector<Record> records;
  Reader reader(out);
  for (Record record; reader.next(record);) records.push_back(record);
  return records;
}

inline constexpr auto read_turns = read_all<DecisionReader, TurnRecord>;
inline constexpr auto read_inputs = read_all<InputReader, InputRecord>;

}  // namespace adarare::store
