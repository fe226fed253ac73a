#include "tools/results/coverage/coverage.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <set>

#include "libadarare/binary/program_map.h"
#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/scratch_folder.h"
#include "tools/results/coverage/output.h"
#include "tools/results/coverage/replay.h"
#include "tools/results/coverage/scope.h"
#include "tools/results/triage/jobs.h"

namespace adarare::coverage {
namespace {

// All that is kept of one harness's counts, since a project may have hundreds.
struct Share {
  std::map<SourceCounts::key_type, Figures> files;
  std::map<SourceCounts::key_type, std::vector<Place>> reachable;
};

Share share_of(const SourceCounts& counts) {
  Share share;
  for (const auto& [key, file] : counts) {
    share.files[key] = file.figures();
    for (const auto& [place, function] : file.functions) {
      if (function.is_reachable) share.reachable[key].push_back(place);
    }
  }
  return share;
}

struct Counted {
  SourceCounts whole;
  std::vector<Share> shares;  // By build.
};

// Each harness is counted apart, because a profile knows functions only by name, and two programs
// may each have their own of one name.
Counted count_builds(const std::vector<Build>& builds, const std::vector<Profiles>& profiles,
                     size_t jobs) {
  std::vector<std::pair<const build::CoverageRecord*, Measured>> work;
  std::set<const build::CoverageRecord*> records;
  for (size_t i = 0; i < builds.size(); ++i) {
    const std::filesystem::path& program = builds[i].target.program;
    if (profiles[i].counted.empty() && profiles[i].spoilt.empty()) {
      throw Error("{} wrote no profile. Check that the script compiles it with $CC or $CXX.",
                  printable(program.native()));
    }
    Measured measured = {builds[i].record->shared_libraries, profiles[i].counted,
                         profiles[i].spoilt};
    measured.objects.insert(measured.objects.begin(), program);
    work.emplace_back(builds[i].record.get(), std::move(measured));
    records.insert(builds[i].record.get());
  }
  for (const build::CoverageRecord* record : records) {
    if (!record->libraries.empty()) work.emplace_back(record, Measured{record->libraries});
  }

  Counted counted = {.shares = std::vector<Share>(builds.size())};
  std::mutex mutex;
  triage::in_parallel(work.size(), jobs, "Counted", [&](size_t index) {
    const SourceCounts counts = count_source(*work[index].first, work[index].second);
    if (index < builds.size()) counted.shares[index] = share_of(counts);
    const std::scoped_lock lock(mutex);
    add_counts(counts, counted.whole);
  });
  return counted;
}

void add_figures(const Figures& more, Figures& sum) {
  for (Count Figures::*count : {&Figures::lines, &Figures::functions, &Figures::branches}) {
    (sum.*count).covered += (more.*count).covered;
    (sum.*count).total += (more.*count).total;
  }
}

// With a `share`, of that harness alone. The totals are the same either way.
Figures figures_of(const SourceCounts::value_type& file, const Share* share) {
  Figures figures = file.second.figures();
  if (share == nullptr) return figures;
  const auto found = share->files.find(file.first);
  const Figures own = found == share->files.end() ? Figures() : found->second;
  figures.lines.covered = own.lines.covered;
  figures.functions.covered = own.functions.covered;
  figures.branches.covered = own.branches.covered;
  return figures;
}

void add_unreachable(const SourceCounts::value_type& file, const Share* share,
                     Measurement& result) {
  const auto is_reachable = [&](Place place, const FunctionCounts& function) {
    if (share == nullptr) return function.is_reachable;
    const auto found = share->reachable.find(file.first);
    return found != share->reachable.end() && std::ranges::binary_search(found->second, place);
  };
  const std::map<uint32_t, uint64_t>& lines = file.second.lines;
  uint32_t counted_to = 0;  // A lambda's lines are also those of the function around it.
  for (const auto& [place, function] : file.second.functions) {
    if (is_reachable(place, function)) continue;
    uint64_t size = 0;
    for (auto line = lines.lower_bound(place.line);
         line != lines.end() && line->first <= function.last_line; ++line) {
      ++size;
      result.unreachable_lines += line->first > counted_to ? 1 : 0;
    }
    counted_to = std::max(counted_to, function.last_line);
    result.unreachable.push_back({printable(binary::demangle(function.symbol)),
                                  printable(file.first.first), place.line, size});
  }
}

// Adds the figures to `result`, which has the rest.
Measurement with_figures_of(const SourceCounts& whole, const Share* share, Measurement result) {
  for (const SourceCounts::value_type& file : whole) {
    result.files.push_back({printable(file.first.first), figures_of(file, share)});
    add_figures(result.files.back().figures, result.total);
    add_unreachable(file, share, result);
  }
  const auto missed = [](const FileFigures& row) {
    return row.figures.lines.total - row.figures.lines.covered;
  };
  std::stable_sort(
      result.files.begin(), result.files.end(),
      [&](const auto& left, const auto& right) { return missed(left) > missed(right); });
  std::stable_sort(result.unreachable.begin(), result.unreachable.end(),
                   [](const auto& left, const auto& right) { return left.lines > right.lines; });
  return result;
}

void warn_of_failures(const Build& build, const Profiles& profiles,
                      std::vector<std::string>& warnings) {
  if (profiles.crashed + profiles.hung == 0) return;
  warnings.push_back(
      fmt::format("of {}'s {}, {} crashed and {} hung. Those add no coverage.{}", build.name,
                  counted(build.corpus.size(), "input"), profiles.crashed, profiles.hung,
                  profiles.hung > 0 ? " If they are only slow, raise --timeout." : ""));
}

// The figures are still worth printing when the folder cannot be written.
void store_or_warn(const Measurement& measurement, const campaign::Campaign& campaign) {
  try {
    store(measurement, campaign);
  } catch (const Error& problem) {
    fmt::print(stderr, "adarare: warning: {}. The report will not have these figures.\n",
               problem.what());
  }
}

void check_tracefile_place(const std::filesystem::path& file) {
  if (file.empty()) return;
  const std::filesystem::path folder = absolute(file).parent_path();
  if (is_directory(file) || !is_directory(folder)) {
    throw Error("cannot write {}. Give --lcov a file in a folder that exists.",
                printable(file.native()));
  }
}

void write_tracefile(const std::filesystem::path& file, const std::string& text) {
  if (!is_symlink(file) && !is_other(file)) return replace_file(file, text);
  if (!write_all(open_file(file, O_WRONLY | O_CREAT | O_TRUNC), text)) {
    throw Error("cannot write {}: {}", printable(file.native()), std::strerror(errno));
  }
}

}  // namespace

void measure_coverage(const Options& options) {
  const campaign::Campaign campaign = campaign::open_campaign(options.folder);
  check_tracefile_place(options.lcov);
  Measurement common = {.unix_ms = unix_ms_now()};
  const std::vector<Build> builds = find_builds(campaign, options, common.warnings);
  uint64_t mark = 0;
  for (const campaign::Campaign& part : parts_of(campaign)) {
    const auto build = std::ranges::find(builds, &part, &Build::part);
    mark += build != builds.end() ? corpus_mark(build->corpus) : corpus_mark(saved_corpus(part));
  }

  const ScratchFolder scratch;
  const std::vector<Profiles> profiles =
      replay_corpora(builds, options.jobs, absolute(scratch.path()));
  Counted counts = count_builds(builds, profiles, options.jobs);
  common.left_out = leave_out_files(counts.whole, options, common.warnings);

  Measurement whole = with_figures_of(counts.whole, nullptr, common);
  whole.corpus = fmt::format("{:x}", mark);
  for (size_t i = 0; i < builds.size(); ++i) {
    Measurement alone = with_figures_of(counts.whole, &counts.shares[i], common);
    alone.corpus = fmt::format("{:x}", corpus_mark(builds[i].corpus));
    alone.harnesses = {{builds[i].name, builds[i].corpus.size(), profiles[i].crashed,
                        profiles[i].hung, alone.total}};
    warn_of_failures(builds[i], profiles[i], alone.warnings);
    warn_of_failures(builds[i], profiles[i], whole.warnings);
    whole.harnesses.push_back(alone.harnesses[0]);
    if (campaign.kind == campaign::Kind::kProject) store_or_warn(alone, *builds[i].part);
  }
  store_or_warn(whole, campaign);
  if (!options.lcov.empty()) write_tracefile(options.lcov, lcov_tracefile(counts.whole));
  for (const std::string& warning : whole.warnings) {
    fmt::print(stderr, "adarare: warning: {}\n", warning);
  }
  print_now(options.json ? json_text(as_json(whole)) : as_text(whole));
}

}  // namespace adarare::coverage
