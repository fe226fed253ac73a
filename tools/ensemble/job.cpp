#include "tools/ensemble/job.h"

#include "libadarare/audit/run_record.h"
#include "libadarare/support/error.h"
#include "tools/ensemble/store/folder.h"

namespace adarare::ensemble {

engines::Job job_for(const harness::Harness& harness) {
  engines::Job job{.target = harness.program,
                   .arguments = harness.arguments,
                   .dictionaries = harness.dictionaries,
                   .may_tighten_timeout = !harness.timeout_ms || harness.is_timeout_from_file,
                   .variables = harness.variables,
                   .max_len = harness.max_len};
  if (harness.timeout_ms) job.timeout = std::chrono::milliseconds(*harness.timeout_ms);
  if (harness.memory_mb) job.memory_limit_mb = *harness.memory_mb;
  return job;
}

std::vector<std::filesystem::path> seeds_for(const harness::Request& request,
                                             const harness::Harness& harness) {
  if (!harness.seeds.empty() || store::is_ensemble(request.out)) return harness.seeds;
  throw Error("{} holds no campaign to resume. Leave -i out, or give it a folder of seeds.",
              request.out.string());
}

exec::Target target_of(const engines::Job& job, const std::filesystem::path& program) {
  Command command = {program};
  command.insert(command.end(), job.arguments.begin(), job.arguments.end());
  exec::Target target(command, {job.timeout.count(), job.memory_limit_mb});
  target.variables = exec::TargetVariables(job.variables);
  target.max_len = job.max_len.value_or(exec::kLargestInput);
  return target;
}

void record_job(const std::filesystem::path& out, const engines::Job& job) {
  audit::record_run(out, job.target, {job.timeout.count(), job.memory_limit_mb}, job.variables);
}

}  // namespace adarare::ensemble
