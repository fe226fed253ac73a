// The one table of settings. Parsing, validation, help and the config snapshot all read it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libadarare/config/rules.h"

namespace adarare::config {

enum class Scope { kController, kCompiler };

struct Setting {
  std::string name;
  std::string fallback;  // empty if there is no default
  Rule rule;
  std::string meaning;
  Scope scope = Scope::kController;
  int arm = 0;  // 1 to kKnobArms for one of an arm's knobs
};

// A1 to A5 have knobs. A6 borrows those of another.
constexpr int kKnobArms = 5;

// The name of one of an arm's knobs, such as AFL_ADARARE_A2_HAVOC for (2, "HAVOC").
std::string arm_setting(int arm, std::string_view knob);

const std::vector<Setting>& all_settings();

// Null if there is no such setting.
const Setting* find_setting(std::string_view name);

// Every setting of the scope, with its default, its meaning and what it allows.
std::string settings_help(Scope scope);

}  // namespace adarare::config
