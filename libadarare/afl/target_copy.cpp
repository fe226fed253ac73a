#include "libadarare/afl/target_copy.h"

#include <algorithm>
#include <cstdlib>

#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/support/error.h"

namespace adarare::afl {
namespace {

void refuse_if_only_afl_can_run_it(const FuzzArguments& arguments) {
  if (const size_t at = arguments.flags.find_first_of("ACnOQUWXY"); at != std::string::npos) {
    throw Error("-{} changes how afl-fuzz runs or judges an input", arguments.flags[at]);
  }
  for (const char* variable : {"AFL_NO_FORKSRV", "AFL_FORKSRV_UID", "AFL_FORKSRV_GID"}) {
    if (!get_variable(variable).empty()) throw Error("{} is set", variable);
  }
  if (another_mutator_sees_every_input()) throw Error("another mutator must see every input");
}

// afl-fuzz's own, since it never runs the target while we do, and a program may look at the name.
std::filesystem::path afls_input_file(const Invocation& invocation) {
  const std::string scratch = get_variable("AFL_TMPDIR");
  const std::optional<std::string> extension = invocation.arguments.value_of('e');
  return (scratch.empty() ? invocation.folder : std::filesystem::path(scratch)) /
         (extension ? ".cur_input." + *extension : ".cur_input");
}

}  // namespace

exec::Target copy_of_target(const Invocation& invocation) {
  const FuzzArguments& arguments = invocation.arguments;
  refuse_if_only_afl_can_run_it(arguments);
  const FuzzerStats stats(invocation.folder);
  const std::optional<uint64_t> timeout = stats.count("exec_timeout");
  if (!timeout) throw Error("fuzzer_stats does not give the timeout");

  exec::Limits limits = {.timeout_ms = static_cast<int64_t>(*timeout)};
  const uint64_t entries = stats.count("total_edges").value_or(0);
  limits.map_size =
      std::max<size_t>(limits.map_size, (entries / exec::kLineSize + 1) * exec::kLineSize);
  exec::Target target(Command(arguments.afl.begin() + arguments.target, arguments.afl.end()),
                      limits);
  target.input_file = arguments.value_of('f').value_or("");
  if (!target.reads_standard_input())
    target.input_file = target.input_path(afls_input_file(invocation));
  target.runtime.is_persistent = !get_variable("__AFL_PERSISTENT").empty();
  target.runtime.is_deferred = !get_variable("__AFL_DEFER_FORKSRV").empty();
  return target;
}

exec::SizeRange input_sizes(const FuzzArguments& arguments) {
  constexpr size_t kSmallestLimit = 4;
  const auto read = [&](char letter, const char* variable, size_t otherwise) {
    return leading_number(arguments.value_of(letter).value_or(get_variable(variable)))
        .value_or(otherwise);
  };
  exec::SizeRange sizes;
  sizes.most =
      std::clamp<size_t>(read('G', "AFL_INPUT_LEN_MAX", sizes.most), kSmallestLimit, sizes.most);
  sizes.least = std::min<size_t>(read('g', "AFL_INPUT_LEN_MIN", sizes.least), sizes.most);
  return sizes;
}

std::optional<uint64_t> leading_number(const std::optional<std::string>& text) {
  if (!text || text->empty()) return std::nullopt;
  return std::strtoull(text->c_str(), nullptr, 10);
}

}  // namespace adarare::afl
