// The checked value of every setting of one scope, and where each came from.
//
// table.h lists the settings, each with a rule from rules.h that parses it. Settings::resolve()
// takes each value from the environment (environment.h), or else from the profile (profile.h), or
// else from the table's default.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/config/environment.h"
#include "libadarare/config/profile.h"
#include "libadarare/config/table.h"

namespace adarare::config {

enum class Source { kDefault, kProfile, kEnvironment, kAflFuzz };

std::string_view source_name(Source source);

class Settings {
 public:
  struct Entry {
    Value value;
    Source source = Source::kDefault;
  };

  // The table's defaults.
  explicit Settings(Scope scope);

  // The environment beats the profile, which beats the defaults. Only the controller has profiles.
  // Throws Error for a bad value, even one that a later layer would have replaced.
  static Settings resolve(Scope scope, const Environment& environment,
                          const std::filesystem::path& profiles = installed_profiles());

  // Checks and stores one value; an empty one changes nothing. `place` labels an error.
  void set(std::string_view name, std::string_view text, Source source,
           std::string_view place = {});

  bool has(std::string_view name) const { return entry(name).value != Value(); }
  bool flag(std::string_view name) const { return std::get<bool>(entry(name).value); }
  int64_t integer(std::string_view name) const { return std::get<int64_t>(entry(name).value); }
  double real(std::string_view name) const { return std::get<double>(entry(name).value); }
  // Of any kind of setting; empty when it is unset.
  std::string text(std::string_view name) const { return to_text(entry(name).value); }

  const Entry& entry(std::string_view name) const;
  const std::map<std::string, Entry, std::less<>>& entries() const { return entries_; }

  // One line for each name that is not a setting.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void apply(const Assignment& assignment, Source source);
  void check_combinations() const;

  std::map<std::string, Entry, std::less<>> entries_;
  std::vector<std::string> warnings_;
};

}  // namespace adarare::config
