#include "tools/launch/profiles/profiles.h"

#include <fmt/core.h>

#include "libadarare/config/settings.h"
#include "libadarare/config/settings_json.h"
#include "libadarare/support/display.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::profiles {
namespace {

// The first sentence of the comment that opens the file.
std::string purpose_of(const std::string& name) {
  const std::string text =
      decode_text(read_file(config::installed_profiles() / (name + ".env"), 1 << 20));
  std::string comment;
  for (const std::string_view line : split_lines(text)) {
    if (!line.starts_with('#')) break;
    comment.append(trim(line.substr(1))) += ' ';
  }
  return printable(comment.substr(0, comment.find(". ")));
}

void print_text(const std::vector<std::string>& names, const config::Settings& settings) {
  const std::string in_use = settings.text("ADARARE_PROFILE");
  fmt::print("Profiles in {}:\n", printable(config::installed_profiles().string()));
  for (const std::string& name : names) {
    fmt::print("{} {:<19} {}\n", name == in_use ? '*' : ' ', printable(name), purpose_of(name));
  }
  fmt::print("\nSettings under {}:\n", printable(in_use));
  for (const config::Setting& setting : config::all_settings()) {
    if (setting.scope != config::Scope::kController) continue;
    const config::Source source = settings.entry(setting.name).source;
    const std::string value = settings.text(setting.name);
    fmt::print("  {}={}{}\n", setting.name, value.empty() ? value : shell_word(value),
               source == config::Source::kDefault
                   ? ""
                   : fmt::format("  # from the {}", config::source_name(source)));
  }
}

}  // namespace

void show_profiles(const std::optional<std::string>& chosen, bool json) {
  config::Environment environment = config::current_environment();
  if (chosen) environment["ADARARE_PROFILE"] = *chosen;
  const auto settings = config::Settings::resolve(config::Scope::kController, environment);
  for (const std::string& warning : settings.warnings()) {
    fmt::print(stderr, "adarare: {}\n", printable(warning));
  }
  const std::vector<std::string> names = config::profile_names(config::installed_profiles());
  if (!json) return print_text(names, settings);

  Json listed = Json::array();
  for (const std::string& name : names)
    listed.push_back({{"name", name}, {"purpose", purpose_of(name)}});
  fmt::print("{}", json_text({{"format", 1},
                              {"profiles", listed},
                              {"settings", config::settings_json(settings)}}));
}

}  // namespace adarare::profiles
