#include "tools/ensemble/share/exchange.h"

#include <deque>
#include <thread>

#include "libadarare/support/hash.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"
#include "tools/ensemble/share/compaction.h"
#include "tools/ensemble/share/view.h"

namespace adarare::share {
namespace {

using Inputs = std::multiset<std::string>;

struct Site {
  Site() { join_folder(folder, {false, {"t"}}, true); }

  Compaction compact() const {
    Reader reader(folder, [](const std::string&) {});
    Publisher publisher(folder);
    return share::compact(reader, publisher, [] {});
  }

  Inputs inputs(Kind kind) const {
    View view(folder);
    view.leave_untouched();
    Inputs all;
    for (const Unpacked& input : view.unpack("t", kind)) all.insert(read_file(input.file, 1 << 24));
    return all;
  }

  std::vector<std::filesystem::path> packs() const {
    return {std::filesystem::directory_iterator(folder / kPacks.folder), {}};
  }

  testing::ScratchFolder scratch;
  std::filesystem::path folder = scratch.path() / "share";
};

struct Member {
  explicit Member(const Site& site, uint64_t own_build = 1)
      : build(own_build),
        exchange(site.folder, "n", {"t"},
                 {[this](const std::string& text) { warnings.push_back(text); },
                  [this](const std::string&, const store::Import& import) {
                    imports.insert(import.contents);
                  }}) {}

  void publish(const std::string& contents, std::vector<store::Feature> features = {}) {
    const Kind kind = features.empty() ? Kind::kCrash : Kind::kCorpus;
    out.write(store::input_path("", kind, hash_bytes(contents)), contents);
    exchange.add({"t", build, out.path(), {{kind, hash_bytes(contents), std::move(features)}}});
    exchange.publish();
  }

  testing::ScratchFolder out;
  uint64_t build;
  Inputs imports;
  std::vector<std::string> warnings;
  Exchange exchange;
};

TEST_CASE("of inputs that add the same, one is imported for each build, and none is published") {
  const Site site;
  Member(site).publish("first", {8, 16});
  Member(site).publish("also first", {16, 8});
  Member(site, 2).publish("another build's", {8});
  Member reader(site);
  reader.exchange.fetch();
  CHECK(reader.imports.size() == 2);
  CHECK(reader.imports.contains("another build's"));

  reader.publish("late", {16});
  reader.publish("a new count", {16, 17});
  CHECK(site.inputs(Kind::kCorpus) ==
        Inputs{"first", "also first", "another build's", "a new count"});
  CHECK(View(site.folder).edges_of("t").size() == 2);
}

TEST_CASE("a pack that is cut or spoilt anywhere is warned of once, and read when it is whole") {
  const Site site;
  Member(site).publish("contents", {8});
  const std::filesystem::path file = site.packs().at(0);
  const std::string whole = read_file(file, kLargestPack);
  Member reader(site);
  for (size_t place = 0; place < whole.size(); ++place) {
    std::string spoilt = whole;
    spoilt[place] ^= 0x10;
    for (const std::string& bytes : {whole.substr(0, place), spoilt}) {
      replace_file(file, bytes);
      reader.exchange.fetch();
    }
  }
  CHECK(reader.imports.empty());
  CHECK(reader.warnings.size() == 1);
  replace_file(file, whole);
  reader.exchange.fetch();
  CHECK(reader.imports == Inputs{"contents"});
}

TEST_CASE("a pack cannot name a place outside the folder") {
  const Site site;
  for (const char* name : {"../t", "/t", "a/../../t", "", "t\n"}) {
    PackWriter pack;
    pack.add({name, "n"}, {.hash = hash_bytes("x")}, "x");
    CHECK_THROWS_AS(Pack(Publisher(site.folder).publish(kPacks, pack.bytes())), BadPack);
  }
}

TEST_CASE("packs that a copy brings back add nothing, unless the merged one is spoilt") {
  const Site site;
  Member writer(site);
  for (const char letter : {'a', 'b', 'c'}) writer.publish(std::string(1 << 20, letter));
  const Inputs all = site.inputs(Kind::kCrash);
  const std::filesystem::path copy = site.scratch.path() / "copy";
  std::filesystem::copy(site.folder / kPacks.folder, copy);
  CHECK(site.compact().written == 1);
  const std::filesystem::path merged = site.packs().at(0);

  std::filesystem::copy(copy, site.folder / kPacks.folder);
  CHECK(site.compact().removed == 3);
  CHECK(site.packs() == std::vector{merged});

  std::string spoilt = read_file(merged, kLargestPack);
  spoilt.back() ^= 1;
  replace_file(merged, spoilt);
  std::filesystem::copy(copy, site.folder / kPacks.folder);
  CHECK(site.compact().written == 1);
  CHECK(site.inputs(Kind::kCrash) == all);
}

TEST_CASE("while two processes compact, every node gets every input once") {
  constexpr int kInputs = 60;
  const Site site;
  std::deque<Member> members;
  for (int count = 0; count < 3; ++count) members.emplace_back(site);
  std::vector<Inputs> foreign(members.size());
  Inputs all;
  {
    const auto keep_compacting = [&](const std::stop_token& stop) {
      while (!stop.stop_requested()) site.compact();
    };
    const std::jthread first(keep_compacting);
    const std::jthread second(keep_compacting);
    for (int number = 0; number < kInputs; ++number) {
      const size_t finder = number % members.size();
      const std::string& contents = *all.insert(std::to_string(number));
      members[finder].exchange.fetch();
      members[finder].publish(contents);
      for (size_t other = 0; other < members.size(); ++other) {
        if (other != finder) foreign[other].insert(contents);
      }
    }
  }
  CHECK(site.inputs(Kind::kCrash) == all);
  for (size_t index = 0; index < members.size(); ++index) {
    members[index].exchange.fetch();
    CHECK(members[index].imports == foreign[index]);
    CHECK(members[index].warnings.empty());
  }
}

}  // namespace
}  // namespace adarare::share
