#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "libadarare/control/selection.h"
#include "libadarare/support/display.h"
#include "tools/results/audit/recompute.h"

namespace adarare::audit_command {
namespace {

using control::arm_name;

std::string choice_name(const control::Choice& choice) {
  if (choice.arm == choice.effective_arm) return arm_name(choice.arm);
  return fmt::format("{}, delegating to {}", arm_name(choice.arm), arm_name(choice.effective_arm));
}

std::string what_happened(const Moment& moment) {
  const control::Telemetry& window = moment.row.telemetry;
  const control::Decision& decision = moment.row.decision;
  const control::Reward& reward = decision.reward;
  const control::RewardWeights& weights =
      moment.parameters.arms[decision.ran.effective_arm].weights;
  const std::array gains = {weights.edges * reward.edges_term, weights.rarity * reward.rarity_term,
                            weights.cmp * reward.cmplog_term};
  return fmt::format(
      "Window {} ran {}{}: {} executions in {:.2f} s, with {} new bits.\n"
      "It earned {:.3f}: {:.3f} for coverage, {:.3f} for rarity and {:.3f} for comparisons, less "
      "{:.3f} for {}.\n",
      moment.row.window, choice_name(decision.ran),
      moment.row.mode == "shadow" ? " (in shadow mode, so it steered nothing)" : "",
      grouped_digits(window.execs), window.time_sec, grouped_digits(window.delta_bits),
      reward.value, gains[0], gains[1], gains[2], gains[0] + gains[1] + gains[2] - reward.value,
      window.progress() ? "slowness" : "slowness and making no progress");
}

std::string where_time_went(const audit::Row& row) {
  std::string text;
  for (size_t stage = 0; stage < row.stages.size(); ++stage) {
    const auto& [ms, execs, finds] = row.stages[stage];
    if (execs == 0) continue;
    text += fmt::format("{} {} {:.0f} ms and {}", text.empty() ? "Time and finds by stage:" : ";",
                        exec::kMakerNames[stage], ms, finds);
  }
  return text.empty() ? text : text + ".\n";
}

std::string why_by_score(const Moment& moment) {
  const control::Decision& decision = moment.row.decision;
  const auto& scores = decision.scores.score;
  const int chosen = decision.next.arm;
  const int in_play = moment.parameters.arms_in_play();
  const double top = *std::max_element(scores.begin(), scores.begin() + in_play);
  std::string tied;
  bool by_finds = true;
  for (int id = 0; id < in_play; ++id) {
    if (id == chosen || top - scores[id] > control::kTieMargin) continue;
    tied += (tied.empty() ? "" : ", ") + arm_name(id);
    by_finds = by_finds && moment.state.arms[id].bits_rate < moment.state.arms[chosen].bits_rate;
  }
  if (tied.empty()) return fmt::format("it has the best score, {:.3f}", top);
  return fmt::format("its score of {:.3f} ties with {}, and {}", scores[chosen], tied,
                     by_finds ? "it has lately found more than they have"
                              : "it comes first of those that have lately found the most");
}

std::string why_chosen(const Moment& moment) {
  const control::Choice& next = moment.row.decision.next;
  const control::ArmRecord& arm = moment.state.arms[next.arm];
  switch (next.reason) {
    case control::Reason::kWarmup:
      return fmt::format("warm-up is not over, and it has had only {} of its {} windows",
                         arm.windows, moment.parameters.warmup_pulls);
    case control::Reason::kRevisit:
      return fmt::format(
          "{} windows in a row brought no new bits, and of the other arms it has the best mean "
          "reward, {:.3f}",
          moment.state.windows_without_bits, arm.mean_reward());
    case control::Reason::kPolicy:
      return fmt::format("the policy {} says so, whatever the scores", moment.row.policy);
    default:
      return why_by_score(moment);
  }
}

std::string score_table(const Moment& moment) {
  const control::Decision& decision = moment.row.decision;
  std::string table = "\n  arm  expected reward  uncertainty  score\n";
  for (int id = 0; id < moment.parameters.arms_in_play(); ++id) {
    table +=
        fmt::format("{} {:<3}  {:>15.3f}  {:>11.3f}  {:>5.3f}\n",
                    id == decision.next.arm ? '*' : ' ', arm_name(id), decision.scores.mean[id],
                    decision.scores.width[id], decision.scores.score[id]);
  }
  return table;
}

}  // namespace

std::string explain(const Moment& moment) {
  const control::Choice& next = moment.row.decision.next;
  std::string text = what_happened(moment) + where_time_went(moment.row);
  text += fmt::format("{} runs next, because {}.\n", arm_name(next.arm), why_chosen(moment));
  if (next.arm == control::kDelegator) {
    text += fmt::format(
        "Of the two arms with the best mean reward it drew {}, which had a chance of {:.0f}%.\n",
        arm_name(next.effective_arm), 100 * next.pi);
  }
  return text + score_table(moment);
}

}  // namespace adarare::audit_command
