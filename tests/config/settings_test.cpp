#include "libadarare/config/settings.h"

#include <cstdlib>

#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::config {
namespace {

Settings controller(const Environment& environment) {
  return Settings::resolve(Scope::kController, environment);
}

TEST_CASE("the environment beats the profile which beats the defaults") {
  const testing::ScratchFolder folder;
  const auto file = folder.write("mine.env", "AFL_ADARARE_ALPHA=2\nAFL_ADARARE_RIDGE=3\n");
  const Settings settings = controller(
      {{"ADARARE_PROFILE", file}, {"AFL_ADARARE_ALPHA", "1.5"}, {"AFL_ADARARE_RIDGE", ""}});
  CHECK(settings.real("AFL_ADARARE_ALPHA") == 1.5);
  CHECK(settings.entry("AFL_ADARARE_ALPHA").source == Source::kEnvironment);
  CHECK(settings.real("AFL_ADARARE_RIDGE") == 3);
  CHECK(settings.entry("AFL_ADARARE_RIDGE").source == Source::kProfile);
  CHECK(settings.integer("AFL_BANDIT_WINDOW_MS") == 5000);
  CHECK(settings.entry("AFL_BANDIT_WINDOW_MS").source == Source::kDefault);
}

TEST_CASE("booleans take their usual spellings in any case") {
  for (const char* yes : {"1", "true", "ON", "Yes", " 1\r"}) {
    CHECK(controller({{"AFL_BANDIT", yes}}).flag("AFL_BANDIT"));
  }
  for (const char* no : {"0", "FALSE", "off", "No"}) {
    CHECK_FALSE(controller({{"AFL_BANDIT", no}}).flag("AFL_BANDIT"));
  }
}

TEST_CASE("every setting refuses a bad value with its name and what is allowed") {
  for (const Setting& setting : all_settings()) {
    if (setting.rule.allowed.ends_with("a path")) continue;
    for (const std::string bad : {"banana", "-1", "nan", "inf", "1e99", "0,5", "5s"}) {
      CHECK_THROWS_WITH(
          Settings(setting.scope).set(setting.name, bad, Source::kEnvironment),
          setting.name + "=" + bad + " is not allowed. Use " + setting.rule.allowed + ".");
    }
  }
}

TEST_CASE("ranges include their ends and no more") {
  CHECK(controller({{"AFL_BANDIT_WINDOW_MS", "50"}}).integer("AFL_BANDIT_WINDOW_MS") == 50);
  CHECK(controller({{"AFL_BANDIT_DISCOUNT", "1"}}).real("AFL_BANDIT_DISCOUNT") == 1);
  CHECK_THROWS(controller({{"AFL_BANDIT_WINDOW_MS", "49"}}));
  CHECK_THROWS(controller({{"AFL_BANDIT_WINDOW_MS", "3600001"}}));
  CHECK_THROWS(controller({{"AFL_BANDIT_DISCOUNT", "0"}}));
}

TEST_CASE("the static policy needs its arm") {
  CHECK_THROWS_WITH(controller({{"AFL_ADARARE_POLICY", "static_profile"}}),
                    ContainsSubstring("needs AFL_ADARARE_STATIC_ARM"));
}

TEST_CASE("a budget is auto or entries or a multiple") {
  const auto budget = [](const char* text) {
    return Settings::resolve(Scope::kCompiler, {{"ADARARE_CS_BUDGET", text}})
        .text("ADARARE_CS_BUDGET");
  };
  CHECK(budget("") == "auto");
  CHECK(budget("256K") == "262144");
  CHECK(budget("1m") == "1048576");
  CHECK(budget("2.5X") == "2.5x");
  CHECK_THROWS(budget("9M"));
  CHECK_THROWS(budget("0.5x"));
}

TEST_CASE("an unknown name gets a warning with the nearest setting") {
  const auto suggestion = [](const char* name) {
    return controller({{name, "1"}}).warnings().at(0);
  };
  CHECK_THAT(suggestion("AFL_BANDIT_WINDOW"), ContainsSubstring("mean AFL_BANDIT_WINDOW_MS?"));
  CHECK_THAT(suggestion("AFL_ADARARE_APLHA"), ContainsSubstring("mean AFL_ADARARE_ALPHA?"));
  CHECK_THAT(suggestion("ADARARE_MODE"), ContainsSubstring("mean AFL_ADARARE_MODE?"));
  CHECK(controller({{"ADARARE_CS_POLICY", "off"}}).warnings().empty());
}

TEST_CASE("a hidden variable reads as the one that it stands for") {
  const std::string hidden = hidden_name("AFL_ADARARE_ALPHA");
  CHECK_FALSE(hidden.starts_with("AFL_"));
  setenv(hidden.c_str(), "2", 1);
  const Environment environment = current_environment();
  unsetenv(hidden.c_str());
  CHECK(environment.at("AFL_ADARARE_ALPHA") == "2");
  CHECK_FALSE(environment.contains(hidden));
}

TEST_CASE("every shipped profile resolves without a warning") {
  const std::vector<std::string> names = profile_names(installed_profiles());
  CHECK(names.size() >= 13);
  for (const std::string& name : names) {
    CHECK(controller({{"ADARARE_PROFILE", name}}).warnings().empty());
  }
}

TEST_CASE("help lists the settings of its scope") {
  for (const Setting& setting : all_settings()) {
    CHECK_THAT(settings_help(setting.scope), ContainsSubstring(setting.meaning));
  }
}

}  // namespace
}  // namespace adarare::config
