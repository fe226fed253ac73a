// This machine's part in a shared campaign. A thread of its own does all that touches the share
// folder, so that a mount that hangs holds up no fuzzing. The calls here only pass it notes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/ensemble/share/exchange.h"
#include "tools/ensemble/share/options.h"
#include "tools/ensemble/store/decisions.h"

namespace adarare::share {

// Left in a node's own folder if it stopped with inputs that it could not publish.
constexpr const char* kUnpublishedMark = ".carol_unpublished";

struct Mailbox;

class Node {
 public:
  struct Plan {
    Options options;
    Identity identity;
    std::set<std::string> harnesses;  // of this run
    std::filesystem::path out;
    size_t workers = 0;
    Say say;  // Called only in the caller's thread.
  };

  // Waits for the first imports, unless the folder is out of reach or they take over a minute.
  // Throws Refusal.
  explicit Node(Plan plan);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  // Leaves with the ending "error", unless it has left.
  ~Node();

  // When a harness's ensemble is opened. The record's counts are ignored.
  void enrol(HarnessRecord record);
  void count_turn(const std::string& harness, const store::TurnRecord& turn);
  void offer(Offer offer);
  std::vector<store::Import> take_imports(const std::string& harness);

  // Says what the thread has to say. Call it often.
  void tell();

  // Publishes what is left, and waits for that while it makes progress.
  void leave(std::string_view ending);

 private:
  Plan plan_;
  std::shared_ptr<Mailbox> mailbox_;  // The thread may outlive us.
  bool has_left_ = false;
};

}  // namespace adarare::share
