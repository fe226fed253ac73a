#include <algorithm>

#include "libadarare/audit/checkpoint.h"
#include "libadarare/audit/files.h"
#include "libadarare/binary/edge_graph.h"
#include "libadarare/corpus/edges.h"
#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/limits.h"
#include "tools/ensemble/share/view.h"
#include "tools/ensemble/store/edges.h"
#include "tools/ensemble/store/folder.h"
#include "tools/results/campaign/campaign.h"
#include "tools/results/campaign/target.h"
#include "tools/results/report/covered_edges.h"

namespace adarare::report {
namespace {

// Without a hash, all that can be asked is that the file is older than the run.
bool fuzzed_this_build(const campaign::Instance& instance, const std::filesystem::path& program,
                       uint64_t hash) {
  const std::optional<campaign::RecordedTarget> target = campaign::recorded_target(instance);
  if (!target) return false;
  if (target->hash) return *target->hash == hash;
  std::error_code absent;
  return target->location && std::filesystem::equivalent(*target->location, program, absent) &&
         modified_ms(program) <= modified_ms(instance.folder / "cmdline");
}

// A fast resume deletes fuzz_bitmap, and writes it again only after a find.
std::vector<binary::EdgeId> recorded_edges(const campaign::Instance& instance, uint64_t hash) {
  constexpr char kUntouched = '\xff';
  std::vector<binary::EdgeId> edges;
  try {
    if (modified_ms(instance.folder / "fuzz_bitmap")) {
      const std::string bitmap = read_file(instance.folder / "fuzz_bitmap", kLargestMap);
      for (size_t id = 0; id < bitmap.size(); ++id) {
        if (bitmap[id] != kUntouched) edges.push_back(id);
      }
      return edges;
    }
    const auto checkpoint = audit::read_checkpoint(instance.folder / audit::kCheckpointFile);
    if (checkpoint.target != hash) return edges;
    std::vector<corpus::Edges::Row> rows;
    checkpoint.sections.get(corpus::Edges::kSection, rows);
    for (const corpus::Edges::Row& row : rows) {
      if (row.buckets != 0) edges.push_back(row.edge);
    }
    return edges;
  } catch (const Error&) {
    return {};
  }
}

bool lags_behind(const campaign::Instance& instance, size_t edges, const status::Status& status) {
  return std::any_of(status.instances.begin(), status.instances.end(), [&](const auto& latest) {
    return latest.name == printable(instance.name) && latest.figures.edges > edges;
  });
}

bool ensemble_measured(const std::filesystem::path& out, const std::filesystem::path& program) {
  const store::Manifest manifest = store::read_manifest(out);
  std::error_code absent;
  return std::filesystem::equivalent(manifest.measured_target, program, absent) &&
         !manifest.runs.empty() && modified_ms(program) <= manifest.runs.back().start_unix_ms &&
         // A run lists its edges only when it has loaded; until then they are the last build's.
         modified_ms(program) <= modified_ms(out / store::kEdgesFile);
}

}  // namespace

Evidence gather_evidence(const campaign::Campaign& campaign, const status::Status& status,
                         const std::filesystem::path& program, size_t map_size) {
  Evidence evidence{EdgeSet(map_size)};
  const auto cover = [&](uint64_t id) {
    if (id < map_size) evidence.covered[id] = true;
  };
  if (campaign.share) {
    const auto& builds = campaign.share->harnesses().at(shared_name(campaign)).edges;
    const auto build = builds.find(hash_file(program));
    if (build == builds.end()) return evidence;
    for (const auto& [edge, date] : build->second) cover(edge);
    return {std::move(evidence.covered), true, 1, true};
  }
  const bool is_ensemble = campaign.kind == campaign::Kind::kEnsemble;
  if (is_ensemble && ensemble_measured(campaign.folder, program)) {
    const auto records = store::read_edges(campaign.folder);
    for (const store::EdgeRecord& record : records) cover(record.edge);
    return {std::move(evidence.covered), true, records.empty() ? 0U : 1U, !records.empty()};
  }

  const uint64_t hash = hash_file(program);
  // An ensemble's instances see the others' finds only when their own turn comes.
  bool lags = is_ensemble;
  for (const campaign::Instance& instance : campaign.instances) {
    if (!fuzzed_this_build(instance, program, hash)) continue;
    evidence.was_fuzzed = true;
    const std::vector<binary::EdgeId> edges = recorded_edges(instance, hash);
    evidence.witnesses += edges.empty() ? 0 : 1;
    lags |= lags_behind(instance, edges.size(), status);
    std::for_each(edges.begin(), edges.end(), cover);
  }
  evidence.is_complete = !lags && evidence.witnesses == campaign.instances.size();
  return evidence;
}

}  // namespace adarare::report
