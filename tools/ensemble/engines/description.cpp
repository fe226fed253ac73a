#include "tools/ensemble/engines/description.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "libadarare/config/profile.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/text.h"

namespace adarare::engines {
namespace {

namespace fs = std::filesystem;

struct Line : config::Assignment {
  std::string written;  // the value, still with its quotes
};

const Words kKeys = {"FORMAT",        "BASED_ON", "BUILD",      "LONE_BINARY_HOLDS",
                     "COMMAND",       "OPTIONS",  "DICTIONARY", "INPUT_FILE",
                     "NO_INPUT_FILE", "ENV_name", "SUSPEND",    "STEERING",
                     "MUTATOR",       "READY",    "EXECUTIONS", "FINDS",
                     "CRASHES",       "HANGS",    "IGNORE"};
const Words kPlainValues = {"target",    "folder",    "seeds",    "imports", "timeout_ms",
                            "timeout_s", "memory_mb", "max_size", "max_len", "build:FAMILY"};

Words plain_values_and(const Words& more) {
  Words all = kPlainValues;
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

bool is_among(const std::string& word, const Words& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_';
  });
}

// A value is a list whether or not quotes enclose all of it.
Words words_of(const Line& line) {
  const Words words = split_words(line.written, true);
  return words.size() == 1 ? split_words(words[0], false) : words;
}

void check_placeholders(const Line& line, const Words& allowed) {
  for (const std::string& name : placeholders_in(line.value)) {
    const bool is_build = name.starts_with("build:") && is_plain_name(name.substr(6));
    if (is_build || is_among(name, allowed)) continue;
    throw Error("{}: {} cannot use {{{}}}. Use one of {{{}}}, or write {{{{ for a brace.",
                line.place, line.name, name, fmt::join(allowed, "}, {"));
  }
}

Words template_of(const Line& line, const Words& more_values = {}) {
  check_placeholders(line, plain_values_and(more_values));
  return words_of(line);
}

std::string choice_of(const Line& line, const Words& allowed) {
  std::string value = to_lower(line.value);
  if (is_among(value, allowed)) return value;
  throw Error("{}: {}={} is not allowed. Use one of {}.", line.place, line.name, line.value,
              fmt::join(allowed, ", "));
}

Words patterns_of(const Line& line) {
  Words patterns = words_of(line);
  for (const fs::path pattern : patterns) {
    const bool escapes = std::find(pattern.begin(), pattern.end(), "..") != pattern.end();
    if (pattern.is_relative() && !escapes && pattern.has_filename() &&
        pattern.parent_path().native().find_first_of("*?[{") == std::string::npos) {
      continue;
    }
    throw Error(
        "{}: cannot use {}. Write a path inside the instance's folder, with wildcards only in its "
        "last part, such as queue/*.",
        line.place, pattern.string());
  }
  return patterns;
}

std::string family_of(const Line& line) {
  if (is_plain_name(line.value)) return line.value;
  throw Error("{}: BUILD={} names no family. Use one such as plain.", line.place, line.value);
}

Suspension suspension_of(const Line& line) {
  const std::string value = choice_of(line, {"library", "signal", "alarm"});
  if (value == "library") return Suspension::kLibrary;
  return value == "signal" ? Suspension::kSignal : Suspension::kAlarm;
}

void apply(const Line& line, Description& engine) {
  const std::string& key = line.name;
  if (key.starts_with("ENV_") && key.size() > 4) {
    check_placeholders(line, kPlainValues);
    engine.environment[key.substr(4)] = line.value;
    return;
  }
  if (!is_among(key, kKeys)) {
    throw Error("{}: there is no key {}. The keys are {}.", line.place, key,
                fmt::join(kKeys, ", "));
  }
  if (key == "BUILD") engine.build = family_of(line);
  if (key == "LONE_BINARY_HOLDS") engine.lone_binary_holds = line.value;
  if (key == "COMMAND") {
    engine.command =
        template_of(line, {"arguments", "options", "dictionary", "no_input_file", "afl_timeout"});
  }
  if (key == "OPTIONS") engine.options = template_of(line);
  if (key == "DICTIONARY") engine.dictionary = template_of(line, {"file"});
  if (key == "INPUT_FILE") engine.input_file = line.value;
  if (key == "NO_INPUT_FILE") engine.no_input_file = template_of(line);
  if (key == "SUSPEND") engine.suspension = suspension_of(line);
  if (key == "STEERING") engine.steering = choice_of(line, {"none", "controller", "darwin"});
  if (key == "MUTATOR") engine.mutator = line.value;
  if (key == "READY") engine.ready = line.value;
  if (key == "EXECUTIONS") engine.executions = words_of(line);
  if (key == "FINDS") engine.places.finds = patterns_of(line);
  if (key == "CRASHES") engine.places.crashes = patterns_of(line);
  if (key == "HANGS") engine.places.hangs = patterns_of(line);
  if (key == "IGNORE") engine.places.ignore = patterns_of(line);
}

std::vector<Line> read_lines(const fs::path& file) {
  constexpr size_t kLargestDescription = 1 << 20;
  const std::string contents = read_file(file, kLargestDescription);
  const std::string text = decode_text(contents);
  const std::vector<std::string_view> source = split_lines(text);
  std::vector<Line> lines;
  for (const config::Assignment& line : config::parse_profile(contents, file.string())) {
    const std::string_view whole =
        source.at(std::stoul(line.place.substr(line.place.rfind(':') + 1)) - 1);
    lines.push_back({line, std::string(whole.substr(whole.find('=') + 1))});
  }
  return lines;
}

const Line* last_named(const std::vector<Line>& lines, std::string_view key) {
  const auto found = std::find_if(lines.rbegin(), lines.rend(),
                                  [&](const Line& line) { return line.name == key; });
  return found == lines.rend() ? nullptr : &*found;
}

fs::path description_file(const std::string& name_or_path, const fs::path& installed,
                          const fs::path& relative_to, const std::string& place) {
  const Words names = engine_names(installed);
  if (is_among(name_or_path, names)) return installed / (name_or_path + ".env");
  std::error_code absent;
  if (fs::is_regular_file(relative_to / name_or_path, absent)) return relative_to / name_or_path;
  throw Error("{}there is no engine \"{}\". Use the path of a description file, or one of {}.",
              place, name_or_path, fmt::join(names, ", "));
}

Description read_with_bases(const fs::path& file, const fs::path& installed, int depth) {
  constexpr int kMostBases = 8;
  const std::vector<Line> lines = read_lines(file);
  const Line* format = last_named(lines, "FORMAT");
  if (format == nullptr) throw Error("{} does not give its format. Add FORMAT=1.", file.string());
  if (format->value != "1") {
    throw Error("{}: this release reads FORMAT=1, not {}. Use a newer AdaRare.", format->place,
                format->value);
  }
  Description engine;
  if (const Line* base = last_named(lines, "BASED_ON")) {
    if (depth == kMostBases) {
      throw Error("{}: BASED_ON leads in a circle, or through more than {} files. Remove a link.",
                  base->place, kMostBases);
    }
    engine = read_with_bases(
        description_file(base->value, installed, file.parent_path(), base->place + ": "), installed,
        depth + 1);
  }
  for (const Line& line : lines) apply(line, engine);
  return engine;
}

void check_whole(const Description& engine, const std::string& file) {
  if (!is_plain_name(engine.name)) {
    throw Error(
        "{}: an engine is named after its file. Rename it with only letters, digits, - and _.",
        file);
  }
  const auto require = [&](bool given, std::string_view example) {
    if (!given) throw Error("{} is incomplete. Add a line such as {}", file, example);
  };
  require(!engine.build.empty(), "BUILD=plain");
  require(!engine.command.empty(), "COMMAND=my-fuzzer {seeds} {imports} {folder} {target}");
  require(!engine.places.finds.empty(), "FINDS=queue/*");
  const std::string& program = engine.command.front();
  if (program != "{target}" && !placeholders_in(program).empty()) {
    throw Error("{}: COMMAND must start with a program or {{target}}, not {}.", file, program);
  }
  if (engine.suspension != Suspension::kLibrary &&
      (engine.steering != "none" || !engine.mutator.empty())) {
    throw Error("{}: STEERING and MUTATOR work only in afl-fuzz. Add SUSPEND=library.", file);
  }
}

}  // namespace

fs::path installed_engines() { return installation_root() / "share/adarare/engines"; }

std::vector<std::string> engine_names(const fs::path& folder) {
  return config::profile_names(folder);
}

Description read_description(const std::string& name_or_path, const fs::path& folder) {
  const fs::path file = description_file(name_or_path, folder, "", "");
  Description engine = read_with_bases(file, folder, 0);
  engine.name = file.stem();
  check_whole(engine, file);
  return engine;
}

}  // namespace adarare::engines
