#include "tools/results/status/status.h"

namespace adarare::status {
namespace {

constexpr int kStatusFormat = 1;

void add_figures(const Figures& figures, Json& json) {
  json["run_time_sec"] = figures.run_time_sec;
  json["execs"] = or_null(figures.execs);
  json["execs_per_sec"] = or_null(figures.execs_per_sec);
  json["edges"] = or_null(figures.edges);
  json["corpus"] = or_null(figures.corpus);
  json["crashes"] = figures.crashes;
  json["hangs"] = figures.hangs;
  json["since_find_sec"] = or_null(figures.since_find_sec);
}

Json instance_json(const InstanceStatus& instance) {
  Json json;
  json["name"] = instance.name;
  json["state"] = instance.state ? Json(state_name(*instance.state)) : Json();
  add_figures(instance.figures, json);
  json["pid"] = or_null(instance.pid);
  json["stability"] = or_null(instance.stability);
  json["timeout_share"] = or_null(instance.timeout_share);
  json["arm"] = or_null(instance.arm);
  json["engine"] = or_null(instance.engine);
  json["turns"] = or_null(instance.turns);
  json["new_edges"] = or_null(instance.new_edges);
  json["batches"] = or_null(instance.batches);
  json["sanitizers"] = or_null(instance.sanitizers);
  json["sanitizer_warning"] = or_null(instance.sanitizer_warning);
  return json;
}

}  // namespace

Json as_json(const Status& status) {
  Json json;
  json["format"] = kStatusFormat;
  json["kind"] = status.kind_name();
  json["folder"] = status.folder;
  json["state"] = state_name(status.state);
  add_figures(status.total, json["total"]);
  json["instances"] = Json::array();
  for (const InstanceStatus& instance : status.instances) {
    Json& row = json["instances"].emplace_back(instance_json(instance));
    if (!status.is_share) continue;
    row["host"] = or_null(instance.host);
    row["ending"] = or_null(instance.ending);
  }
  if (status.is_share) json["harnesses"] = Json::array();
  for (const InstanceStatus& harness : status.harnesses) {
    json["harnesses"].push_back(instance_json(harness));
  }
  if (status.bugs) {
    json["bugs"] = {{"open", status.bugs->open}, {"closed", status.bugs->closed}};
  } else if (status.kind == campaign::Kind::kProject || status.is_share) {
    json["bugs"] = nullptr;
  }
  json["warnings"] = Json::array();
  for (const Warning& warning : status.warnings) {
    json["warnings"].push_back({{"kind", warning.kind},
                                {"instance", or_null(warning.instance)},
                                {"message", warning.message},
                                {"cure", warning.cure}});
  }
  return json;
}

}  // namespace adarare::status
