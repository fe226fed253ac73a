#include "tools/ensemble/sharing.h"

#include "libadarare/audit/run_record.h"
#include "libadarare/support/display.h"
#include "libadarare/support/hash.h"

namespace adarare::ensemble {

std::string shared_name(const harness::Request& request) {
  if (!request.name.empty()) return request.name;
  return printable(std::filesystem::path(request.target.front()).filename().native());
}

share::Identity identity_of(bool is_project, std::vector<std::string> names,
                            const std::string& first_program) {
  const std::optional<std::filesystem::path> program = find_program(first_program);
  if (!program) {
    throw Error("{} is not a program that can be run. For one in this folder, write ./NAME.",
                printable(first_program));
  }
  std::set<uint64_t> functions;
  if (const std::optional<binary::ProgramMap> map = binary::read_program_map(*program)) {
    for (const binary::Function& each : map->functions()) functions.insert(hash_bytes(each.name));
  }
  return {is_project, std::move(names), {functions.begin(), functions.end()}};
}

void plan_sharing(share::Node& node, const std::string& name, const engines::Job& job,
                  const std::filesystem::path& measured, dispatch::Plan& plan) {
  const uint64_t build = hash_file(measured);
  node.enrol({.name = name,
              .target = job.target,
              .arguments = job.arguments,
              .measured_target = measured,
              .build = build,
              .variables = audit::read_run(plan.out).value_or(audit::RunRecord()).variables,
              .timeout_ms = job.timeout.count(),
              .memory_mb = job.memory_limit_mb});
  plan.peers = {[&node, name, build, out = plan.out](std::vector<store::News> news) {
                  node.offer({name, build, out, std::move(news)});
                },
                [&node, name] { return node.take_imports(name); }};
  plan.on_turn = [&node, name, show = plan.on_turn](const dispatch::TurnRecord& turn) {
    node.count_turn(name, turn);
    show(turn);
  };
}

}  // namespace adarare::ensemble
