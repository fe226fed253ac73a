#include "libadarare/afl/batch_plan.h"

#include <sys/shm.h>
#include <unistd.h>

#include "libadarare/afl/target_copy.h"
#include "libadarare/support/error.h"
#include "libadarare/support/text.h"

namespace adarare::afl {
namespace {

void refuse_if_afl_must_run_all(const Invocation& invocation, bool host_counts_batches) {
  const FuzzArguments& arguments = invocation.arguments;
  if (arguments.value_of('w')) throw Error("-w must see every input");
  if (arguments.value_of('E') && !host_counts_batches) {
    throw Error("-E counts only what this afl-fuzz runs itself");
  }
  if (!get_variable("AFL_PERSISTENT_RECORD").empty()) throw Error("AFL_PERSISTENT_RECORD is set");
  if (!invocation.target || !file_contains(*invocation.target, ADARARE_BATCH_MARK)) {
    throw Error("the target was not linked by this release's adarare-clang-lto");
  }
}

}  // namespace

BatchPlan plan_batches(const Invocation& invocation, bool host_counts_batches) {
  const FuzzArguments& arguments = invocation.arguments;
  BatchPlan plan = {{.target = copy_of_target(invocation),
                     .address_limit = arguments.address_limit(),
                     .sizes = input_sizes(arguments)}};
  refuse_if_afl_must_run_all(invocation, host_counts_batches);
  // AFL++ 4.04c stops at UBSan's first report, and later releases let the run go on.
  exec::TargetVariables& variables = plan.target.target.variables;
  if (variables.value_of("UBSAN_OPTIONS").empty() &&
      file_contains("/proc/self/exe", "halt_on_error=1")) {
    variables.set("UBSAN_OPTIONS", "halt_on_error=1");
  }
  if (const auto status = parse_number<int>(get_variable("AFL_CRASH_EXITCODE"))) {
    plan.target.crash_status = static_cast<uint8_t>(*status);
  }
  if (const auto seconds = leading_number(arguments.value_of('V'))) {
    plan.time_limit = std::chrono::seconds(*seconds);
  }
  return plan;
}

void tether_target() { set_variable(ADARARE_TETHER_VARIABLE, std::to_string(getpid())); }

// Linux lets a process attach a segment that is marked for removal, and frees it with its last
// user.
void tether_shared_memory() {
  for (const char* variable : {"__AFL_SHM_ID", "__AFL_SHM_FUZZ_ID", "__AFL_CMPLOG_SHM_ID"}) {
    if (const auto id = parse_number<int>(get_variable(variable))) shmctl(*id, IPC_RMID, nullptr);
  }
}

}  // namespace adarare::afl
