#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/afl/programs/programs.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/process.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"
#include "tools/results/campaign/listing.h"
#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/report/covered_edges.h"

namespace adarare::report {
namespace {

// Instances hold copies of each other's finds. Returns how many differ.
size_t copy_distinct_inputs(const campaign::Campaign& campaign, const std::filesystem::path& into) {
  std::filesystem::create_directory(into);
  size_t copied = 0;
  for (const campaign::SavedInput& input : campaign::saved_corpus(campaign)) {
    std::error_code being_trimmed;
    const std::filesystem::path draft = into.parent_path() / "input";
    if (!std::filesystem::copy_file(input.path, draft, being_trimmed)) continue;
    const std::filesystem::path copy = into / fmt::format("{:016x}", hash_file(draft));
    copied += std::filesystem::exists(copy) ? 0 : 1;
    std::filesystem::rename(draft, copy);
  }
  return copied;
}

uint64_t replay_timeout_ms(const campaign::Campaign& campaign) {
  uint64_t longest = 500;
  for (const campaign::Instance& instance : campaign.instances) {
    longest =
        std::max(longest, afl::FuzzerStats(instance.folder).count("exec_timeout").value_or(0));
  }
  return 2 * longest;
}

// afl-showmap would sleep over AdaRare's settings, and load the user's mutators. In 4.04c it also
// has to be told the size of a large map, which shared libraries can add to.
std::vector<std::string> showmap_environment(size_t map_size) {
  constexpr size_t kMegabyte = 1 << 20;
  std::vector<std::string> kept;
  if (get_variable("AFL_MAP_SIZE").empty()) {
    kept.push_back(fmt::format("AFL_MAP_SIZE={}", (map_size / kMegabyte + 2) * kMegabyte));
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (!text.starts_with("AFL_BANDIT") && !text.starts_with("AFL_ADARARE") &&
        !text.starts_with("AFL_CUSTOM_MUTATOR")) {
      kept.emplace_back(text);
    }
  }
  return kept;
}

// AFL++ ends with "PROGRAM ABORT : reason", in colour.
std::string abort_reason(std::string_view output) {
  constexpr std::string_view kMark = "PROGRAM ABORT : ";
  const size_t mark = output.find(kMark);
  if (mark == std::string_view::npos) return "it recorded no edge";
  output.remove_prefix(mark + kMark.size());
  if (output.starts_with('\033')) output.remove_prefix(output.find('m') + 1);
  return printable(output.substr(0, output.find_first_of("\033\n")));
}

}  // namespace

EdgeSet replay_corpus(const campaign::Campaign& campaign, const std::vector<std::string>& command,
                      size_t map_size) {
  const ScratchFolder scratch;
  const std::filesystem::path inputs = scratch.path() / "inputs";
  // afl-showmap takes whatever starts with /dev/ for a device, and so would a folder in /dev/shm.
  const std::filesystem::path result = "/." + absolute(scratch.path() / "edges").string();
  const size_t count = copy_distinct_inputs(campaign, inputs);
  if (count == 0) throw Error("{} holds no corpus to replay.", campaign.folder.string());
  fmt::print(stderr, "Replaying {} inputs on {}\n", grouped_digits(count), printable(command[0]));

  // A map for each input: -C would merge them into memory that afl-showmap does not clear first.
  Command showmap = {afl::find_afl_program("afl-showmap"),        "-q", "-r",   "-m", "none", "-t",
                     std::to_string(replay_timeout_ms(campaign)), "-i", inputs, "-o", result, "--"};
  showmap.insert(showmap.end(), command.begin(), command.end());
  const std::string output = capture_output(showmap, showmap_environment(map_size));

  EdgeSet covered(map_size);
  for (const auto& map : campaign::list_folder(result)) {
    std::ifstream lines(map.path());
    for (std::string line; std::getline(lines, line);) {
      const auto id = parse_number<size_t>(std::string_view(line).substr(0, line.find(':')));
      if (id && *id < map_size) covered[*id] = true;
    }
  }
  if (std::find(covered.begin(), covered.end(), true) == covered.end()) {
    throw Error(
        "{} could not replay the corpus on {}: {}. Set AFL_PATH to the AFL++ that built it.",
        showmap[0], printable(command[0]), abort_reason(output));
  }
  return covered;
}

}  // namespace adarare::report
