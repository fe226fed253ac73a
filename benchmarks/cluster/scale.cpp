// What a share folder costs with many nodes. It prints one line of JSON.
//
// Usage: cluster_scale_benchmark [NODES [INPUTS [FEATURES [FOLDER]]]]
//
// The campaign lasts an hour at the default period. At each exchange, every node publishes its part
// of the inputs, and writes a heartbeat. Each input has 200 bytes and one of that exchange's new
// features, so many nodes find the same. All nodes write and compact with the product's code. One
// of them is a whole Exchange, which also reads, and whose CPU time is taken. Nothing is replayed.
// A FOLDER is kept, so that a real node can join it with a program called t.
#include <chrono>
#include <ctime>
#include <deque>
#include <fstream>

#include "libadarare/support/hash.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"
#include "tools/ensemble/share/compaction.h"
#include "tools/ensemble/share/exchange.h"
#include "tools/ensemble/share/options.h"
#include "tools/results/status/status.h"

namespace adarare::share {
namespace {

constexpr double kCampaignSeconds = 3600;

struct Scale {
  size_t nodes = 1000;
  size_t inputs = 1'000'000;
  size_t features = 100'000;
  std::filesystem::path folder;
};

struct Cost {
  double cpu_sec = 0;
  double wall_sec = 0;

  void add(const std::function<void()>& work) {
    const std::clock_t cpu = std::clock();
    const auto wall = std::chrono::steady_clock::now();
    work();
    cpu_sec += static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC;
    wall_sec += std::chrono::duration<double>(std::chrono::steady_clock::now() - wall).count();
  }
};

void fail_on(const std::string& warning) { throw Error("{}", warning); }

Exchange reader_of(const std::filesystem::path& folder, size_t& imports) {
  const auto count = [&imports](const std::string&, const store::Import&) { ++imports; };
  return {folder, "n0", {"t"}, {fail_on, count}};
}

class Simulation {
 public:
  explicit Simulation(const Scale& scale) : scale_(scale), heartbeats_(scale.nodes) {
    join_folder(folder_, {false, {"t"}}, true);
    create_directories(scratch_.path() / "corpus");
    for (size_t node = 0; node < scale.nodes; ++node) publishers_.emplace_back(folder_);
  }

  Json run() {
    const auto exchanges = static_cast<size_t>(kCampaignSeconds / Options().step_seconds());
    for (size_t step = 0; step < exchanges; ++step) {
      const size_t finds = scale_.inputs / scale_.nodes;
      const size_t count = finds * (step + 1) / exchanges - finds * step / exchanges;
      first_feature_ = scale_.features * step / exchanges;
      end_feature_ = scale_.features * (step + 1) / exchanges;
      // The whole node publishes before it can know of the others' finds, as they all do.
      offer(count);
      own_.add([&] { exchange_.publish(); });
      for (size_t node = 1; node < scale_.nodes; ++node) act_as(node, count);
      own_.add([&] {
        exchange_.fetch();
        exchange_.beat(heartbeat_of(0));
      });
      fmt::print(stderr, "\rExchange {} of {}", step + 1, exchanges);
    }
    fmt::print(stderr, "\n");
    return conclude();
  }

 private:
  std::pair<std::string, store::Feature> next_find() {
    ++finds_;
    return {fmt::format("{:0>200}", finds_),
            store::feature_of(first_feature_ + finds_ % (end_feature_ - first_feature_), 0)};
  }

  Heartbeat heartbeat_of(size_t node) const {
    return {.node = fmt::format("n{}", node),
            .period_ms = 60'000,
            .unix_ms = publishers_[node].unix_ms(),
            .harnesses = {{.name = "t", .target = "/bin/t", .build = 1}}};
  }

  void offer(size_t count) {
    Offer own{"t", 1, scratch_.path()};
    for (size_t find = 0; find < count; ++find) {
      const auto [contents, feature] = next_find();
      own.news.push_back({Kind::kCorpus, hash_bytes(contents), {feature}});
      std::ofstream(store::input_path(own.out, Kind::kCorpus, hash_bytes(contents))) << contents;
    }
    exchange_.add(std::move(own));
  }

  void act_as(size_t node, size_t count) {
    Publisher& publisher = publishers_[node];
    const Source source{"t", fmt::format("n{}", node), 1, publisher.unix_ms()};
    PackWriter pack;
    for (size_t find = 0; find < count; ++find) {
      const auto [contents, feature] = next_find();
      pack.add(source, {.hash = hash_bytes(contents), .features = {feature}}, contents);
    }
    if (count > 0) publisher.publish(kPacks, pack.bytes());
    const auto beat = publisher.publish(kHeartbeats, heartbeat_text(heartbeat_of(node)));
    std::error_code none_yet;
    remove(std::exchange(heartbeats_[node], beat), none_yet);
    if (count == 0 || ++packs_ % kPacksForCompaction != 0) return;
    Reader reader(folder_, fail_on);
    compactions_.add([&] { compact(reader, publisher, [] {}); });
  }

  Json conclude() {
    uint64_t bytes = 0;
    uint64_t files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / kPacks.folder)) {
      bytes += entry.file_size();
      ++files;
    }
    size_t joined = 0;
    Cost join;
    join.add([&] { reader_of(folder_, joined).fetch(); });
    status::Status seen;
    Cost status;
    status.add([&] { seen = status::read_status(campaign::open_campaign(folder_)); });
    const double cpu_sec = own_.cpu_sec + compactions_.cpu_sec / static_cast<double>(scale_.nodes);
    return {{"format", 1},
            {"nodes", seen.instances.size()},
            {"inputs", or_null(seen.total.corpus)},
            {"edges", or_null(seen.total.edges)},
            {"core_share", cpu_sec / kCampaignSeconds},
            {"imports", imports_},
            {"all_compactions_cpu_sec", compactions_.cpu_sec},
            {"packs_published", packs_},
            {"packs_left", files},
            {"pack_bytes", bytes},
            {"join_sec", join.wall_sec},
            {"join_imports", joined},
            {"status_sec", status.wall_sec}};
  }

  Scale scale_;
  ScratchFolder scratch_;
  std::filesystem::path folder_ = scale_.folder.empty() ? scratch_.path() / "share" : scale_.folder;
  size_t imports_ = 0;
  Exchange exchange_ = reader_of(folder_, imports_);
  std::deque<Publisher> publishers_;
  std::vector<std::filesystem::path> heartbeats_;
  size_t finds_ = 0;
  size_t packs_ = 0;
  size_t first_feature_ = 0;
  size_t end_feature_ = 0;
  Cost own_;
  Cost compactions_;
};

}  // namespace
}  // namespace adarare::share

int main(int argc, char** argv) try {
  constexpr size_t kLeast = 1000;  // Every exchange needs a feature.
  adarare::share::Scale scale;
  const std::array sizes = {&scale.nodes, &scale.inputs, &scale.features};
  for (int word = 1; word < argc; ++word) {
    if (static_cast<size_t>(word) > sizes.size()) {
      scale.folder = argv[word];
    } else {
      *sizes.at(word - 1) = adarare::parse_number<size_t>(argv[word]).value_or(0);
    }
  }
  if (scale.nodes == 0 || scale.features < kLeast) {
    throw adarare::Error("give NODES, INPUTS and at least {} FEATURES", kLeast);
  }
  fmt::print("{}\n", adarare::share::Simulation(scale).run().dump());
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
