#include "libadarare/config/settings.h"

#include <algorithm>
#include <numeric>

#include "libadarare/support/error.h"
#include "libadarare/support/text.h"

namespace adarare::config {
namespace {

constexpr std::string_view kProfileSetting = "ADARARE_PROFILE";

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

// With three prefixes in use, the wrong prefix is as likely a slip as a wrong letter.
std::string_view without_prefix(std::string_view name) {
  for (const std::string_view prefix : {"afl_adarare_", "afl_bandit_", "adarare_"}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return name;
}

const std::string& nearest_setting(std::string_view name) {
  constexpr size_t kLongestCompared = 64;
  const std::string given = to_lower(name.substr(0, kLongestCompared));
  const auto distance = [&](const Setting& setting) {
    const std::string known = to_lower(setting.name);
    return std::min(edit_distance(given, known),
                    edit_distance(without_prefix(given), without_prefix(known)) + 1);
  };
  const std::vector<Setting>& table = all_settings();
  return std::min_element(table.begin(), table.end(),
                          [&](const auto& a, const auto& b) { return distance(a) < distance(b); })
      ->name;
}

std::string labelled(std::string_view place, std::string_view name) {
  return place.empty() ? std::string(name) : fmt::format("{}: {}", place, name);
}

}  // namespace

std::string_view source_name(Source source) {
  switch (source) {
    case Source::kProfile:
      return "profile";
    case Source::kEnvironment:
      return "environment";
    case Source::kAflFuzz:
      return "afl-fuzz";
    default:
      return "default";
  }
}

Settings::Settings(Scope scope) {
  for (const Setting& setting : all_settings()) {
    if (setting.scope != scope) continue;
    entries_[setting.name] = {};
    set(setting.name, setting.fallback, Source::kDefault);
  }
}

Settings Settings::resolve(Scope scope, const Environment& environment,
                           const std::filesystem::path& profiles) {
  Settings settings(scope);
  if (scope == Scope::kController) {
    if (const auto chosen = environment.find(kProfileSetting); chosen != environment.end()) {
      settings.set(chosen->first, chosen->second, Source::kEnvironment);
    }
    for (const Assignment& assignment : read_profile(settings.text(kProfileSetting), profiles)) {
      if (assignment.name == kProfileSetting) {
        throw Error("{}: a profile cannot set ADARARE_PROFILE. Copy the other's lines instead.",
                    assignment.place);
      }
      settings.apply(assignment, Source::kProfile);
    }
  }
  for (const auto& [name, value] : environment) settings.apply({name, value}, Source::kEnvironment);
  if (scope == Scope::kController) settings.check_combinations();
  return settings;
}

void Settings::set(std::string_view name, std::string_view text, Source source,
                   std::string_view place) {
  text = trim(text);
  if (text.empty()) return;
  const auto slot = entries_.find(name);
  if (slot == entries_.end()) throw Error("{} is not a setting.", labelled(place, name));
  const Rule& rule = find_setting(name)->rule;
  std::optional<Value> value = rule.parse(text);
  if (!value) {
    throw Error("{}={:.80} is not allowed. Use {}.", labelled(place, name), text, rule.allowed);
  }
  slot->second = {std::move(*value), source};
}

const Settings::Entry& Settings::entry(std::string_view name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw std::logic_error("no setting is named " + std::string(name));
  return found->second;
}

void Settings::apply(const Assignment& assignment, Source source) {
  if (entries_.contains(assignment.name)) {
    set(assignment.name, assignment.value, source, assignment.place);
    return;
  }
  const std::string label = labelled(assignment.place, assignment.name);
  const bool of_other_scope = find_setting(assignment.name) != nullptr;
  if (!of_other_scope && (is_our_name(assignment.name) || !assignment.name.starts_with("AFL_"))) {
    warnings_.push_back(fmt::format("{} is not a setting and is ignored. Did you mean {}?", label,
                                    nearest_setting(assignment.name)));
  } else if (source == Source::kProfile) {
    warnings_.push_back(fmt::format("{} has no effect in a profile. Export it instead.", label));
  }
}

void Settings::check_combinations() const {
  if (text("AFL_ADARARE_POLICY") == "static_profile" && !has("AFL_ADARARE_STATIC_ARM")) {
    throw Error("AFL_ADARARE_POLICY=static_profile needs AFL_ADARARE_STATIC_ARM. Use {}.",
                find_setting("AFL_ADARARE_STATIC_ARM")->rule.allowed);
  }
}

}  // namespace adarare::config
