#include <map>

#include "tools/ensemble/share/view.h"
#include "tools/results/report/history.h"
#include "tools/results/report/parts.h"

namespace adarare::report {

// The clock is the calendar's, since nodes come and go as they like.
void add_share(const campaign::Campaign& campaign, size_t points, Json& report) {
  struct Growth {
    uint64_t edges = 0;
    uint64_t corpus = 0;
  };
  const share::View& view = *campaign.share;
  std::map<int64_t, Growth> growth;  // by date
  for (const campaign::Campaign& part : parts_of(campaign)) {
    const std::string& name = shared_name(part);
    for (const auto& [edge, date] : view.edges_of(name)) ++growth[date].edges;
    for (const auto& [date, count] : view.harnesses().at(name).corpus_dates) {
      growth[date].corpus += count;
    }
  }
  for (const share::Heartbeat& run : view.runs()) growth.try_emplace(run.unix_ms);

  History history;
  Growth total;
  int64_t last_ms = view.start_unix_ms();
  for (const auto& [date, step] : growth) {
    total = {total.edges + step.edges, total.corpus + step.corpus};
    history.add(std::max<int64_t>(date - last_ms, 1) / 1e3, 0, total.edges, total.corpus);
    last_ms = date;
  }
  report["histories"].push_back(history.as_json("all nodes", "share", points));
}

}  // namespace adarare::report
