#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "tools/results/coverage/output.h"

namespace adarare::coverage {
namespace {

constexpr const char* kStoredFile = ".adarare_coverage.json";
constexpr int kStoredFormat = 1;
constexpr size_t kLargestStoredFile = 256 << 20;

Json with_figures(Json object, const Figures& figures) {
  const auto count = [](Count each) {
    return Json{{"covered", each.covered}, {"total", each.total}};
  };
  object["lines"] = count(figures.lines);
  object["functions"] = count(figures.functions);
  object["branches"] = count(figures.branches);
  return object;
}

Figures figures_in(const Json& object) {
  const auto count = [&](const char* key) {
    return Count{object.at(key).at("covered"), object.at(key).at("total")};
  };
  return {count("lines"), count("functions"), count("branches")};
}

// The folder may be someone else's.
std::string text_in(const Json& value) { return printable(value.get<std::string>()); }

Measurement measurement_in(const Json& json) {
  Measurement stored = {.unix_ms = json.at("unix_ms"),
                        .corpus = text_in(json.at("corpus")),
                        .total = figures_in(json.at("total")),
                        .unreachable_lines = json.at("unreachable_lines")};
  for (const Json& row : json.at("harnesses")) {
    stored.harnesses.push_back({text_in(row.at("name")), row.at("inputs"), row.at("crashed"),
                                row.at("hung"), figures_in(row)});
  }
  for (const Json& row : json.at("files")) {
    stored.files.push_back({text_in(row.at("file")), figures_in(row)});
  }
  for (const Json& row : json.at("unreachable")) {
    stored.unreachable.push_back(
        {text_in(row.at("function")), text_in(row.at("file")), row.at("line"), row.at("lines")});
  }
  for (const Json& row : json.at("left_out")) {
    stored.left_out.push_back({text_in(row.at("file")), text_in(row.at("reason"))});
  }
  for (const Json& warning : json.at("warnings")) stored.warnings.push_back(text_in(warning));
  return stored;
}

}  // namespace

// It leaves out folders and dates, which a copy changes, and sizes, which trimming does.
uint64_t corpus_mark(std::span<const campaign::SavedInput> inputs) {
  uint64_t mark = 0;
  for (const campaign::SavedInput& input : inputs)
    mark += hash_bytes(input.path.filename().native());
  return mark;
}

Json as_json(const Measurement& measurement) {
  Json json = {{"format", kStoredFormat},
               {"unix_ms", measurement.unix_ms},
               {"corpus", measurement.corpus},
               {"warnings", measurement.warnings},
               {"total", with_figures(Json::object(), measurement.total)},
               {"unreachable_lines", measurement.unreachable_lines}};
  for (const char* list : {"harnesses", "files", "unreachable", "left_out"})
    json[list] = Json::array();
  for (const HarnessFigures& row : measurement.harnesses) {
    json["harnesses"].push_back(with_figures(
        {{"name", row.name}, {"inputs", row.inputs}, {"crashed", row.crashed}, {"hung", row.hung}},
        row.figures));
  }
  for (const FileFigures& row : measurement.files) {
    json["files"].push_back(with_figures({{"file", row.file}}, row.figures));
  }
  for (const UnreachableFunction& row : measurement.unreachable) {
    json["unreachable"].push_back(
        {{"function", row.function}, {"file", row.file}, {"line", row.line}, {"lines", row.lines}});
  }
  for (const LeftOut& row : measurement.left_out) {
    json["left_out"].push_back({{"file", row.file}, {"reason", row.reason}});
  }
  return json;
}

void store(const Measurement& measurement, const campaign::Campaign& campaign) {
  std::error_code reported_below;
  create_directories(campaign.folder, reported_below);  // A shared harness may have none yet.
  replace_file(campaign.folder / kStoredFile, json_text(as_json(measurement)));
}

std::optional<Measurement> read_stored(const campaign::Campaign& campaign) {
  const std::filesystem::path file = campaign.folder / kStoredFile;
  if (!is_plain_file(file)) return std::nullopt;
  try {
    const Json json = Json::parse(read_file(file, kLargestStoredFile));
    if (json.at("format").get<int64_t>() > kStoredFormat) {
      throw Error("{} was written by a newer AdaRare. Use that, or run `adarare coverage` again.",
                  printable(file.native()));
    }
    return measurement_in(json);
  } catch (const Json::exception&) {
    throw Error("{} is damaged. Run `adarare coverage` again.", printable(file.native()));
  }
}

bool is_outdated(const Measurement& measurement, const campaign::Campaign& campaign) {
  uint64_t mark = 0;
  for (const campaign::Campaign& part : parts_of(campaign)) mark += corpus_mark(saved_corpus(part));
  return measurement.corpus != fmt::format("{:x}", mark);
}

}  // namespace adarare::coverage
