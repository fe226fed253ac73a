#include "tools/ensemble/display.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <utility>

#include "libadarare/support/display.h"
#include "libadarare/support/process.h"

namespace adarare::ensemble {
namespace {

std::string clock_text(int64_t time_ms) {
  const int64_t seconds = time_ms / 1000;
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string state_text(const dispatch::EngineStatus& engine) {
  if (engine.is_retired) return "retired";
  if (!engine.is_available) return "not in this run";
  const size_t parked = engine.instances - engine.running;
  if (engine.running == 0) return parked == 0 ? "" : fmt::format("{} parked", parked);
  return fmt::format("{} running", engine.running) +
         (parked == 0 ? "" : fmt::format(", {} parked", parked));
}

}  // namespace

std::vector<std::string> status_table(const dispatch::Status& status) {
  std::string headline = fmt::format("{}  turns {}  edges {}  corpus {}  crashes {}  hangs {}",
                                     clock_text(status.time_ms), status.turns, status.edges,
                                     status.corpus, status.crashes, status.hangs);
  if (status.is_stopping) {
    headline += "  (stopping)";
  } else if (status.inputs_to_load) {
    headline += fmt::format("  (loading {})", *status.inputs_to_load);
  }

  size_t width = status.heading.size();
  int64_t busy_ms = 0;
  for (const dispatch::EngineStatus& engine : status.engines) {
    width = std::max(width, engine.name.size());
    busy_ms += engine.busy_ms;
  }
  std::vector<std::string> lines = {headline};
  const auto add_row = [&](const std::string& name, const std::string& state,
                           const auto&... cells) {
    lines.push_back(fmt::format("{:<{}}", name, width) + (fmt::format(" {:>7}", cells) + ...) +
                    (state.empty() ? "" : "  " + state));
  };
  add_row(status.heading, "", "share", "turns", "finds", "edges", "crashes");
  for (const dispatch::EngineStatus& engine : status.engines) {
    const double share = 100.0 * engine.busy_ms / std::max<int64_t>(busy_ms, 1);
    add_row(engine.name, state_text(engine), fmt::format("{:.1f}%", share), engine.turns,
            engine.finds, engine.edges, engine.crashes);
  }
  return lines;
}

Display::Display(std::FILE* stream)
    : stream_(stream), is_live_(isatty(fileno(stream)) && get_variable("TERM") != "dumb") {
  std::signal(SIGPIPE, SIG_IGN);
}

// A reader that has gone away is no reason to stop fuzzing, so failures are ignored.
void Display::show_text(const std::string& text) const {
  std::fwrite(text.data(), 1, text.size(), stream_);
  std::fflush(stream_);
}

void Display::say(const std::string& message) {
  show_text(erase_table() + printable(message) + '\n');
}

void Display::show_turn(const dispatch::TurnRecord& turn, bool with_reward) const {
  if (is_live_) return;
  show_text(fmt::format("{}  turn {}  {}  finds {}  crashes {}  edges {} (+{}){}\n",
                        clock_text(turn.end_ms), turn.turn, turn.engine, turn.outcome.new_paths,
                        turn.outcome.crashes, turn.edges, turn.outcome.new_edges,
                        with_reward ? fmt::format("  reward {:.3f}", turn.outcome.reward) : ""));
}

void Display::show_table(const dispatch::Status& status) {
  std::vector<std::string> lines = status_table(status);
  // A table that wrapped or scrolled could not be erased again.
  winsize screen{};
  if (is_live_ && ioctl(fileno(stream_), TIOCGWINSZ, &screen) == 0 && screen.ws_row > 1) {
    lines.resize(std::min<size_t>(lines.size(), screen.ws_row - 1));
    for (std::string& line : lines) {
      // Between words, because part of a number would read as a smaller one.
      if (line.size() > screen.ws_col) line = line.substr(0, line.rfind(' ', screen.ws_col));
    }
  }
  std::string text = erase_table();
  for (const std::string& line : lines) text += line + '\n';
  show_text(text);
  if (is_live_) lines_drawn_ = lines.size();
}

void Display::show_ending(dispatch::Ending ending, dispatch::Status last) {
  constexpr std::array kReasons = {"the time is up", "coverage has stalled", "interrupted",
                                   "every engine has failed"};
  say(fmt::format("stopped: {}", kReasons[static_cast<size_t>(ending)]));
  last.is_stopping = false;
  show_table(last);
}

std::string Display::erase_table() {
  if (lines_drawn_ == 0) return "";
  return fmt::format("\r\x1b[{}A\x1b[J", std::exchange(lines_drawn_, 0));
}

}  // namespace adarare::ensemble
