#include "tools/results/coverage/source_counts.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "libadarare/support/error.h"
#include "libadarare/support/json.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"

namespace adarare::coverage {
namespace {

// Where a function forks or calls setjmp(), a count that llvm-cov derives can fall below zero.
uint64_t believed(uint64_t count) { return count >> 62 == 0 ? count : 0; }

// A static function's name follows its file's, and may have a suffix that makes it unique.
std::string_view symbol_in(std::string_view name) {
  name.remove_prefix(name.find_last_of(":;") + 1);
  return name.substr(0, name.find(".__uniq."));
}

// Of templates, the first in order stands for all, so that each run gives the same name.
void add_function(const FunctionCounts& more, FunctionCounts& sum) {
  if (sum.symbol.empty() || more.symbol < sum.symbol) sum.symbol = more.symbol;
  sum.last_line = std::max(sum.last_line, more.last_line);
  sum.calls += more.calls;
  sum.is_reachable |= more.is_reachable;
}

// Reads the functions of `llvm-cov export` one at a time, since that can run to gigabytes.
class ExportReader : public nlohmann::json_sax<Json> {
 public:
  ExportReader(const build::CoverageRecord& record, SourceCounts& counts)
      : record_(record), counts_(counts) {}

  // `text` is from `llvm-profdata show`, which has "  NAME:" above each function's figures.
  void take_reachable(std::string_view text) {
    for (const std::string_view line : split_lines(text)) {
      if (line.starts_with("  ") && line.ends_with(':'))
        reachable_.emplace(line.substr(2, line.size() - 3));
    }
  }

  void take_lines(std::string_view tracefile) {
    FileCounts* file = nullptr;
    for (const std::string_view line : split_lines(tracefile)) {
      if (line.starts_with("SF:")) file = file_named(std::string(line.substr(3)));
      if (file == nullptr || !line.starts_with("DA:")) continue;
      const size_t comma = line.find(',');
      file->lines[parse_number<uint32_t>(line.substr(3, comma - 3)).value_or(0)] +=
          believed(parse_number<uint64_t>(line.substr(comma + 1)).value_or(0));
    }
  }

  bool key(std::string& key) override {
    if (depth_ == kFunctionDepth - 2) is_in_functions_ = key == "functions";
    if (depth_ == kFunctionDepth) key_ = key;
    return true;
  }
  bool string(std::string& text) override {
    if (!is_in_functions_) return true;
    if (key_ == "name") name_ = text;
    if (key_ == "filenames" && file_name_.empty()) file_name_ = text;
    return true;
  }
  bool number_unsigned(uint64_t number) override {
    if (!is_in_functions_) return true;
    if (depth_ == kFunctionDepth && key_ == "count") calls_ = believed(number);
    if (row_ != nullptr && column_ < row_->size()) (*row_)[column_++] = number;
    return true;
  }
  bool start_array(size_t) override {
    if (++depth_ != kFunctionDepth + 2 || !is_in_functions_) return true;
    if (key_ == "regions") row_ = &regions_.emplace_back();
    if (key_ == "branches") row_ = &branches_.emplace_back();
    column_ = 0;
    return true;
  }
  bool end_array() override {
    --depth_;
    row_ = nullptr;
    return true;
  }
  bool start_object(size_t) override { return ++depth_ > 0; }
  bool end_object() override {
    if (depth_-- != kFunctionDepth || !is_in_functions_) return true;
    if (FileCounts* file = file_named(file_name_); file != nullptr && !regions_.empty())
      keep(*file);
    file_name_.clear();
    regions_.clear();
    branches_.clear();
    return true;
  }
  bool number_integer(int64_t) override { return number_unsigned(0); }
  bool number_float(double, const std::string&) override { return number_unsigned(0); }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    throw Error("cannot read what llvm-cov exported: {}", error.what());
  }

 private:
  // {"data": [{"functions": [{
  static constexpr int kFunctionDepth = 5;

  // Both kinds of row start with the lines and columns of a range. A "file" is one expansion.
  using Row = std::array<uint64_t, 8>;
  enum : uint8_t { kRegionFile = 5, kExpandedFile = 6, kRegionKind = 7 };
  enum : uint8_t { kTrueCount = 4, kFalseCount = 5, kBranchFile = 6 };
  static constexpr uint64_t kExpansionKind = 1;

  static Place place_at(const Row& row, size_t index) {
    return {static_cast<uint32_t>(row[index]), static_cast<uint32_t>(row[index + 1])};
  }

  FileCounts* file_named(const std::string& name) {
    const auto source = record_.sources.find(name);
    if (source == record_.sources.end()) return nullptr;
    FileCounts& file = counts_[{source->second.label, source->second.hash}];
    if (file.path.empty()) file.path = source->second.path;
    return &file;
  }

  void keep(FileCounts& file) const {
    const Row& body = regions_.front();
    add_function({std::string(symbol_in(name_)), place_at(body, 2).line, calls_,
                  calls_ > 0 || reachable_.contains(name_)},
                 file.functions[place_at(body, 0)]);
    std::map<uint64_t, const Row*> uses;
    for (const Row& region : regions_) {
      if (region[kRegionKind] == kExpansionKind) uses[region[kExpandedFile]] = &region;
    }
    for (const Row& branch : branches_) {
      Condition condition = {place_at(branch, 0), static_cast<uint32_t>(branch[kBranchFile]),
                             place_at(branch, 0), place_at(branch, 2)};
      uint64_t within = branch[kBranchFile];
      for (size_t steps = 0; uses.contains(within) && steps < uses.size(); ++steps) {
        condition.place = place_at(*uses[within], 0);
        within = (*uses[within])[kRegionFile];
      }
      std::array<uint64_t, 2>& outcomes = file.conditions[condition];
      outcomes[0] += believed(branch[kTrueCount]);
      outcomes[1] += believed(branch[kFalseCount]);
    }
  }

  const build::CoverageRecord& record_;
  SourceCounts& counts_;
  std::unordered_set<std::string> reachable_;

  int depth_ = 0;
  bool is_in_functions_ = false;
  std::string key_;
  Row* row_ = nullptr;
  size_t column_ = 0;

  // The function that is being read.
  std::string name_;
  std::string file_name_;
  uint64_t calls_ = 0;
  std::vector<Row> regions_;
  std::vector<Row> branches_;
};

// llvm-cov exports the definition of each macro that is used as a line, even a mere number. Its
// own report counts the lines of functions alone.
void keep_lines_of_functions(FileCounts& file) {
  std::map<uint32_t, uint64_t> kept;
  for (const auto& [place, function] : file.functions) {
    if (function.last_line < place.line) continue;
    kept.insert(file.lines.lower_bound(place.line), file.lines.upper_bound(function.last_line));
  }
  file.lines = std::move(kept);
}

void tally(Count& count, uint64_t runs) {
  ++count.total;
  count.covered += runs > 0 ? 1 : 0;
}

std::string lcov_record(const FileCounts& file) {
  const Figures figures = file.figures();
  std::string text = fmt::format("TN:\nSF:{}\n", file.path.native());
  // lcov knows a function by its name alone.
  std::set<std::string> names;
  std::string calls;
  for (const auto& [place, function] : file.functions) {
    std::string name = function.symbol;
    if (!names.insert(name).second) name += fmt::format(".{}.{}", place.line, place.column);
    text += fmt::format("FN:{},{}\n", place.line, name);
    calls += fmt::format("FNDA:{},{}\n", function.calls, name);
  }
  text +=
      fmt::format("{}FNF:{}\nFNH:{}\n", calls, figures.functions.total, figures.functions.covered);

  std::map<uint32_t, size_t> branches_on;
  for (const auto& [condition, outcomes] : file.conditions) {
    const bool was_reached = outcomes[0] + outcomes[1] > 0;
    for (const uint64_t taken : outcomes) {
      text += fmt::format("BRDA:{},0,{},{}\n", condition.place.line,
                          branches_on[condition.place.line]++,
                          was_reached ? std::to_string(taken) : "-");
    }
  }
  text += fmt::format("BRF:{}\nBRH:{}\n", figures.branches.total, figures.branches.covered);
  for (const auto& [line, runs] : file.lines) text += fmt::format("DA:{},{}\n", line, runs);
  return text +
         fmt::format("LF:{}\nLH:{}\nend_of_record\n", figures.lines.total, figures.lines.covered);
}

}  // namespace

Figures FileCounts::figures() const {
  Figures figures;
  for (const auto& [line, runs] : lines) tally(figures.lines, runs);
  for (const auto& [place, function] : functions) tally(figures.functions, function.calls);
  for (const auto& [condition, outcomes] : conditions) {
    for (const uint64_t taken : outcomes) tally(figures.branches, taken);
  }
  return figures;
}

SourceCounts count_source(const build::CoverageRecord& record, const Measured& measured) {
  const build::LlvmCov llvm(record.llvm_programs);
  const ScratchFolder scratch;
  const std::filesystem::path profile = scratch.path() / "profile";
  SourceCounts counts;
  ExportReader reader(record, counts);
  if (measured.profiles.empty() && !measured.other_profiles.empty()) {
    llvm.merge(measured.other_profiles, profile);
    reader.take_reachable(llvm.show(profile));
  }
  llvm.merge(measured.profiles, profile);
  if (!measured.profiles.empty()) reader.take_reachable(llvm.show(profile));
  // Only the first format has lines, and only the second has columns.
  reader.take_lines(llvm.exported(measured.objects, profile, {"-format=lcov", "-skip-functions"}));
  Json::sax_parse(llvm.exported(measured.objects, profile, {"-skip-expansions"}), &reader);
  for (auto& [key, file] : counts) keep_lines_of_functions(file);
  return counts;
}

void add_counts(const SourceCounts& more, SourceCounts& sum) {
  for (const auto& [key, file] : more) {
    FileCounts& whole = sum[key];
    if (whole.path.empty()) whole.path = file.path;
    for (const auto& [line, runs] : file.lines) whole.lines[line] += runs;
    for (const auto& [place, function] : file.functions)
      add_function(function, whole.functions[place]);
    for (const auto& [condition, outcomes] : file.conditions) {
      std::array<uint64_t, 2>& both = whole.conditions[condition];
      both = {both[0] + outcomes[0], both[1] + outcomes[1]};
    }
  }
}

std::string lcov_tracefile(const SourceCounts& counts) {
  std::string text;
  for (const auto& [key, file] : counts) text += lcov_record(file);
  return text;
}

}  // namespace adarare::coverage
