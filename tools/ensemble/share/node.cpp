#include "tools/ensemble/share/node.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <fstream>
#include <map>
#include <mutex>
#include <thread>

#include "libadarare/support/display.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/installation.h"

namespace adarare::share {

using Clock = std::chrono::steady_clock;

// All that the two threads have in common.
struct Mailbox {
  std::mutex mutex;
  std::condition_variable changed;

  // From the campaign.
  Heartbeat heartbeat;
  std::vector<Offer> offers;

  // From the courier.
  std::map<std::string, std::deque<store::Import>> imports;  // by harness
  size_t import_bytes = 0;
  std::vector<std::string> messages;
  std::optional<Clock::time_point> busy_since;  // When it last got on, while it is at work.
  uint64_t rounds = 0;
  bool is_out_of_reach = false;
  std::string refusal;
  bool is_over = false;
  bool has_published_all = false;

  bool is_leaving() const { return !heartbeat.ending.empty(); }
};

namespace {

using namespace std::chrono_literals;
using Lock = std::unique_lock<std::mutex>;

// A folder that gives no answer for so long is taken to hang.
constexpr auto kPatience = 15s;
constexpr auto kLongestJoin = 60s;
// Fetching pauses while so much waits for a replay.
constexpr size_t kMostImportBytes = 512 << 20;
// So that a node with much to catch up on fuzzes too.
constexpr size_t kMostImportsATurn = 20'000;

size_t memory_of(const store::Import& import) { return sizeof import + import.contents.size(); }

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

// The same for each resume, and different for two nodes on one machine.
std::string default_name(const std::filesystem::path& out) {
  constexpr size_t kLongestHost = 48;
  std::string host = host_name().substr(0, kLongestHost);
  std::erase_if(host, [](char letter) { return !is_node_name({&letter, 1}); });
  const std::filesystem::path place = (absolute(out) / "").lexically_normal();
  return fmt::format("{}-{:04x}", host, hash_bytes(place.native()) & 0xffff);
}

void note_out_of_reach(Mailbox& box, const std::filesystem::path& folder, std::string_view why) {
  if (std::exchange(box.is_out_of_reach, true)) return;
  box.messages.push_back(printable(fmt::format(
      "the share folder {} is out of reach ({}); fuzzing goes on, and sharing catches up later",
      folder.string(), why)));
}

// The thread's side.
class Courier {
 public:
  Courier(Node::Plan plan, std::shared_ptr<Mailbox> box, const std::string& name)
      : plan_(std::move(plan)),
        box_(std::move(box)),
        exchange_(plan_.options.folder, name, plan_.harnesses,
                  {[this](const std::string& text) { post(text); },
                   [this](const std::string& harness, store::Import import) {
                     deliver(harness, std::move(import));
                   },
                   [this] { return note_progress(); }}) {}

  void run() {
    keep_apart();
    const auto step = std::chrono::duration<double>(plan_.options.step_seconds());
    Lock lock(box_->mutex);
    while (!box_->is_over) {
      const Clock::time_point start = Clock::now();
      const bool is_last = box_->is_leaving();
      for (Offer& offer : std::exchange(box_->offers, {})) exchange_.add(std::move(offer));
      Heartbeat heartbeat = box_->heartbeat;
      heartbeat.run_ms = (start - started_) / 1ms;
      box_->busy_since = start;
      lock.unlock();
      const std::optional<std::string> problem = try_round(heartbeat);
      lock.lock();
      conclude_round(problem, is_last);
      // The first round comes before there is a target to tell of.
      box_->changed.wait_until(lock, start + step, [&] {
        return box_->is_over || box_->is_leaving() ||
               (heartbeat.harnesses.empty() && !box_->heartbeat.harnesses.empty());
      });
    }
  }

 private:
  // Signals are for the campaign's thread. And a fuzzer that inherited one of our open files would
  // wait for the mount as it closed it, so we take a table of files of our own where that is
  // allowed.
  static void keep_apart() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    if (unshare(CLONE_FILES) == 0) closefrom(STDERR_FILENO + 1);
  }

  // Returns what kept it from the folder.
  std::optional<std::string> try_round(const Heartbeat& heartbeat) try {
    // A folder that goes missing later is not made anew, because it will come back.
    join_folder(plan_.options.folder, plan_.identity, plan_.options.may_create && !has_joined_);
    has_joined_ = true;
    exchange_.fetch();
    if (heartbeat.harnesses.empty()) return std::nullopt;
    exchange_.publish();
    exchange_.beat(heartbeat);
    if (heartbeat.ending.empty()) exchange_.compact_if_due();
    return std::nullopt;
  } catch (const Refusal& refusal) {
    const Lock lock(box_->mutex);
    box_->refusal = refusal.what();
    return refusal.what();
  } catch (const std::exception& failure) {
    return failure.what();
  }

  void conclude_round(const std::optional<std::string>& problem, bool is_last) {
    if (problem) {
      note_out_of_reach(*box_, plan_.options.folder, *problem);
    } else if (std::exchange(box_->is_out_of_reach, false)) {
      box_->messages.emplace_back("the share folder is within reach again");
    }
    box_->busy_since.reset();
    ++box_->rounds;
    box_->is_over |= is_last;
    box_->has_published_all = is_last && !problem;
    box_->changed.notify_all();
  }

  void post(const std::string& message) {
    const Lock lock(box_->mutex);
    box_->messages.push_back(message);
  }

  void deliver(const std::string& harness, store::Import import) {
    const Lock lock(box_->mutex);
    box_->busy_since = Clock::now();
    box_->import_bytes += memory_of(import);
    box_->imports[harness].push_back(std::move(import));
  }

  // Returns whether to read another pack. A node that is leaving has little time, and at worst
  // publishes what another has too.
  bool note_progress() {
    const Lock lock(box_->mutex);
    box_->busy_since = Clock::now();
    return box_->import_bytes < kMostImportBytes && !box_->is_leaving();
  }

  Node::Plan plan_;
  std::shared_ptr<Mailbox> box_;
  Exchange exchange_;
  Clock::time_point started_ = Clock::now();
  bool has_joined_ = false;
};

bool hangs(const Mailbox& box) {
  return box.busy_since && Clock::now() - *box.busy_since > kPatience;
}

template <typename Condition>
void wait_unless_hung(Mailbox& box, Lock& lock, Condition is_done) {
  while (!is_done() && !hangs(box)) box.changed.wait_for(lock, 100ms);
}

}  // namespace

Node::Node(Plan plan) : plan_(std::move(plan)), mailbox_(std::make_shared<Mailbox>()) {
  Mailbox& box = *mailbox_;
  const std::string name =
      plan_.options.node.empty() ? default_name(plan_.out) : plan_.options.node;
  box.heartbeat = {.version = std::string(product_version()),
                   .node = name,
                   .host = host_name(),
                   .directory = std::filesystem::current_path(),
                   .workers = plan_.workers,
                   .period_ms = std::llround(plan_.options.period_seconds * 1000)};
  std::thread([plan = plan_, mailbox = mailbox_, name] {
    Courier(plan, mailbox, name).run();
  }).detach();

  Lock lock(box.mutex);
  wait_unless_hung(box, lock, [&, end = Clock::now() + kLongestJoin] {
    return box.rounds > 0 || Clock::now() > end;
  });
  if (!box.refusal.empty()) {
    box.is_over = true;
    box.changed.notify_all();
    throw Refusal("{}", box.refusal);
  }
  size_t imports = 0;
  for (const auto& [harness, waiting] : box.imports) imports += waiting.size();
  lock.unlock();
  plan_.say(fmt::format("sharing through {} as node {}, with {} to import",
                        printable(plan_.options.folder.native()), name, counted(imports, "input")));
  tell();
}

Node::~Node() {
  try {
    leave("error");
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): another error is under way
  }
}

void Node::enrol(HarnessRecord record) {
  const Lock lock(mailbox_->mutex);
  std::vector<HarnessRecord>& records = mailbox_->heartbeat.harnesses;
  if (std::ranges::find(records, record.name, &HarnessRecord::name) != records.end()) return;
  records.push_back(std::move(record));
  mailbox_->changed.notify_all();
}

void Node::count_turn(const std::string& harness, const store::TurnRecord& turn) {
  const Lock lock(mailbox_->mutex);
  HarnessRecord& record =
      *std::ranges::find(mailbox_->heartbeat.harnesses, harness, &HarnessRecord::name);
  ++record.turns;
  record.executions += turn.executions;
  record.fuzzing_ms += turn.fuzzing_ms;
  record.new_edges += turn.outcome.new_edges;
  record.edges = turn.edges;
}

void Node::offer(Offer offer) {
  const Lock lock(mailbox_->mutex);
  mailbox_->offers.push_back(std::move(offer));
}

std::vector<store::Import> Node::take_imports(const std::string& harness) {
  const Lock lock(mailbox_->mutex);
  std::deque<store::Import>& waiting = mailbox_->imports[harness];
  std::vector<store::Import> taken;
  for (; !waiting.empty() && taken.size() < kMostImportsATurn; waiting.pop_front()) {
    mailbox_->import_bytes -= memory_of(waiting.front());
    taken.push_back(std::move(waiting.front()));
  }
  return taken;
}

void Node::tell() {
  Lock lock(mailbox_->mutex);
  if (hangs(*mailbox_)) note_out_of_reach(*mailbox_, plan_.options.folder, "it does not answer");
  const std::vector<std::string> messages = std::exchange(mailbox_->messages, {});
  lock.unlock();
  for (const std::string& message : messages) plan_.say(message);
}

void Node::leave(std::string_view ending) {
  if (std::exchange(has_left_, true)) return;
  Mailbox& box = *mailbox_;
  Lock lock(box.mutex);
  box.heartbeat.ending = ending;
  box.changed.notify_all();
  if (box.heartbeat.harnesses.empty()) return;  // It never started, and has nothing to publish.
  wait_unless_hung(box, lock, [&] { return box.is_over; });
  const bool has_published_all = box.has_published_all;
  lock.unlock();
  tell();
  if (has_published_all) {
    std::error_code absent;
    remove(plan_.out / kUnpublishedMark, absent);
    return;
  }
  const std::ofstream mark(plan_.out / kUnpublishedMark);
  plan_.say(
      fmt::format("the last finds could not be published; they are in {}, and the same "
                  "command publishes them when it resumes",
                  printable(plan_.out.native())));
}

}  // namespace adarare::share
