// Lets a test drive one instance: each line of input is a JSON request, and gets a line in answer.
#include <iostream>
#include <nlohmann/json.hpp>

#include "tools/ensemble/engines/catalogue.h"

namespace adarare::engines {
namespace {

using nlohmann::json;

json as_json(const Harvest& harvest) {
  return {{"finds", harvest.finds}, {"crashes", harvest.crashes}, {"hangs", harvest.hangs}};
}

class Driver {
 public:
  json answer(const json& request) {
    const std::string verb = request.at("verb");
    if (verb == "load") return load(request);
    if (verb == "salvage") return as_json(salvage(request.at("folder")));
    if (verb == "collect") return as_json(instance_->collect());
    if (verb == "create") instance_ = catalogue_.engines.at(0)->create(request.at("folder"));
    if (verb == "start") instance_->start_turn(request.at("core"), request.at("imports"));
    if (verb == "stop") instance_->stop();
    return poll();
  }

 private:
  json load(const json& request) {
    Job job = {.target = request.at("target"), .arguments = request.at("arguments")};
    job.dictionaries = request.value("dictionaries", job.dictionaries);
    job.timeout = std::chrono::milliseconds(request.value("timeout_ms", job.timeout.count()));
    job.patience = std::chrono::milliseconds(request.value("patience_ms", job.patience.count()));
    job.memory_limit_mb = request.value("memory_mb", job.memory_limit_mb);
    catalogue_ = load_catalogue(job, request.at("engines"));
    json answer = {{"engines", json::array()}, {"left_out", json::object()}};
    for (const auto& engine : catalogue_.engines) answer["engines"].push_back(engine->name());
    for (const auto& [name, reason] : catalogue_.left_out) answer["left_out"][name] = reason;
    return answer;
  }

  json poll() {
    constexpr std::array kStates = {"starting", "running", "parked", "dead", "wedged"};
    const State state = instance_->poll();
    const Usage usage = instance_->usage();
    return {{"state", kStates.at(static_cast<size_t>(state))},
            {"problem", instance_->problem()},
            {"executions", usage.executions},
            {"seconds", std::chrono::duration<double>(usage.fuzzing).count()}};
  }

  Catalogue catalogue_;
  std::unique_ptr<EngineInstance> instance_;
};

}  // namespace
}  // namespace adarare::engines

int main() {  // NOLINT(bugprone-exception-escape): only when out of memory
  adarare::engines::Driver driver;
  for (std::string line; std::getline(std::cin, line);) {
    nlohmann::json answer;
    try {
      answer = driver.answer(nlohmann::json::parse(line));
    } catch (const std::exception& problem) {
      answer = {{"error", problem.what()}};
    }
    std::cout << answer.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << std::endl;
  }
}
