#include "tools/ensemble/store/edges.h"

#include <fmt/core.h>

#include "libadarare/support/csv.h"
#include "tools/ensemble/store/folder.h"

namespace adarare::store {

std::vector<EdgeRecord> read_edges(const std::filesystem::path& out) {
  CsvReader table(out / kEdgesFile);
  if (table.columns().empty()) return {};
  const size_t edge = table.column("edge");
  const size_t turn = table.column("turn");
  std::vector<EdgeRecord> edges;
  while (table.next() && !table.may_be_cut()) {
    EdgeRecord& record = edges.emplace_back();
    table.read(edge, record.edge);
    table.read(turn, record.turn);
  }
  return edges;
}

std::string edges_row(const EdgeRecord& record) {
  return fmt::format("{},{}", record.edge, record.turn);
}

}  // namespace adarare::store
