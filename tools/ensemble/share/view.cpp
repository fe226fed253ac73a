#include "tools/ensemble/share/view.h"

#include <unistd.h>

#include <algorithm>
#include <unordered_map>

#include "libadarare/support/display.h"
#include "libadarare/support/hash.h"
#include "tools/ensemble/store/project.h"

namespace adarare::share {
namespace {

// `status --watch` makes a view every few seconds.
void warn_once(const std::string& message) {
  static std::set<std::string> said;
  if (said.insert(message).second) fmt::print(stderr, "adarare: {}\n", message);
}

const HarnessRecord* record_in(const Heartbeat& run, const std::string& harness) {
  const auto record = std::ranges::find(run.harnesses, harness, &HarnessRecord::name);
  return record == run.harnesses.end() ? nullptr : &*record;
}

}  // namespace

View::View(const std::filesystem::path& folder)
    : identity_(read_identity(folder)),
      reader_(folder, warn_once),
      may_write_(access(folder.c_str(), W_OK) == 0),
      runs_(read_heartbeats(reader_)),
      start_unix_ms_(runs_.empty() ? INT64_MAX : runs_.front().start_unix_ms()) {
  if (!identity_.is_project) harnesses_[identity_.harnesses.front()];
  for (const Heartbeat& run : runs_) {
    for (const HarnessRecord& record : run.harnesses) {
      if (belongs({record.name})) harnesses_[record.name];
    }
  }
  read_packs();
}

// Someone may have copied the folder of another target into this one.
bool View::belongs(const Source& source) const {
  return identity_.is_project || source.harness == identity_.harnesses.front();
}

void View::read_packs() {
  struct First {
    int64_t unix_ms;
    HarnessTotals* harness;
    Counts* finder;
    Kind kind;
  };
  std::unordered_map<uint64_t, First> firsts;  // by input
  reader_.read_all([&](const Pack&, const Source& source, const Item& item) {
    if (!belongs(source)) return;
    HarnessTotals& totals = harnesses_[source.harness];
    const First own{source.unix_ms, &totals, &totals.finds[source.node], item.kind};
    const auto [first, is_new] =
        firsts.try_emplace(input_key(source.harness, item.kind, item.hash), own);
    totals.inputs[static_cast<size_t>(item.kind)] += is_new ? 1 : 0;
    if (own.unix_ms < first->second.unix_ms) first->second = own;
    for (const store::Feature feature : item.features) {
      auto& dates = totals.edges[source.build];
      int64_t& date = dates.try_emplace(store::edge_of(feature), source.unix_ms).first->second;
      date = std::min(date, source.unix_ms);
    }
  });
  for (const auto& [key, first] : firsts) {
    ++(*first.finder)[static_cast<size_t>(first.kind)];
    if (first.kind == Kind::kCorpus) ++first.harness->corpus_dates[first.unix_ms];
    start_unix_ms_ = std::min(start_unix_ms_, first.unix_ms);
  }
}

const std::map<uint32_t, int64_t>& View::edges_of(const std::string& harness) const {
  static const std::map<uint32_t, int64_t> none;
  const auto& builds = harnesses_.at(harness).edges;
  for (size_t run = runs_.size(); run-- > 0;) {
    const HarnessRecord* record = record_in(runs_[run], harness);
    if (record != nullptr && builds.contains(record->build)) return builds.at(record->build);
  }
  const auto most =
      std::ranges::max_element(builds, {}, [](const auto& build) { return build.second.size(); });
  return most == builds.end() ? none : most->second;
}

std::optional<View::Example> View::example_of(const std::string& harness) const {
  std::optional<Example> latest;
  for (size_t run = runs_.size(); run-- > 0;) {
    const HarnessRecord* record = record_in(runs_[run], harness);
    if (record == nullptr) continue;
    if (find_program(record->target)) return Example{&runs_[run], record};
    if (!latest) latest = {&runs_[run], record};
  }
  return latest;
}

std::filesystem::path View::folder_of(const std::string& harness) const {
  return identity_.is_project ? store::harness_folder(reader_.folder(), harness) : reader_.folder();
}

const std::vector<Unpacked>& View::unpack(const std::string& harness, Kind kind) {
  if (!unpacked_.contains(kind)) unpacked_[kind] = unpack_all(kind);
  return unpacked_[kind][harness];
}

View::ByHarness View::unpack_all(Kind kind) {
  constexpr size_t kInputsALine = 100'000;
  const bool lasts = may_write_ && kind != Kind::kCorpus;
  if (!lasts && !scratch_) scratch_.emplace();
  ByHarness inputs;
  std::unordered_map<uint64_t, size_t> places;  // in its harness's list, by input
  reader_.read_all([&](const Pack& pack, const Source& source, const Item& item) {
    if (item.kind != kind || !belongs(source)) return;
    std::vector<Unpacked>& own = inputs[source.harness];
    const uint64_t key = input_key(source.harness, kind, item.hash);
    if (const auto place = places.find(key); place != places.end()) {
      Unpacked& known = own[place->second];
      if (source.unix_ms < known.unix_ms)
        known = {known.file, known.size, source.node, source.unix_ms};
      return;
    }
    const std::filesystem::path file = store::input_path(
        lasts ? folder_of(source.harness) : scratch_.value().path() / source.harness, kind,
        item.hash);
    if (!lasts || !is_plain_file(file) || hash_file(file) != item.hash) {
      const std::string contents = pack.contents(item);
      create_directories(file.parent_path());
      replace_file(file, contents);
    }
    places[key] = own.size();
    own.push_back({file, item.size, source.node, source.unix_ms});
    if (places.size() % kInputsALine == 0) {
      fmt::print(stderr, "Unpacked {} inputs\n", grouped_digits(places.size()));
    }
  });
  return inputs;
}

}  // namespace adarare::share
