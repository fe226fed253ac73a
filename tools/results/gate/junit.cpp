#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "libadarare/support/display.h"
#include "libadarare/support/text.h"
#include "tools/results/gate/reports.h"

namespace adarare::gate {
namespace {

// For an attribute or an element. XML cannot hold control characters, U+FFFE or U+FFFF at all, so
// they are spelt out.
std::string xml_line(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSpellings = {{
      {"&", "&amp;"},
      {"<", "&lt;"},
      {">", "&gt;"},
      {"\"", "&quot;"},
      {"\xef\xbf\xbe", R"(\xef\xbf\xbe)"},
      {"\xef\xbf\xbf", R"(\xef\xbf\xbf)"},
  }};
  const std::string safe = printable(text);
  std::string xml;
  for (std::string_view rest = safe; !rest.empty();) {
    const auto* found = std::ranges::find_if(
        kSpellings, [&](const auto& spelling) { return rest.starts_with(spelling.first); });
    xml += found != kSpellings.end() ? found->second : rest.substr(0, 1);
    rest.remove_prefix(found != kSpellings.end() ? found->first.size() : 1);
  }
  return xml;
}

std::string xml_lines(const std::vector<std::string>& texts) {
  std::string xml;
  for (const std::string& text : texts) {
    for (const std::string_view line : split_lines(text)) xml += xml_line(line) + '\n';
  }
  return xml;
}

struct TestCase {
  std::string name;
  std::vector<std::string> problems;
  std::vector<std::string> notes;
  std::string skipped;
  std::vector<const Finding*> failures;

  // Readers expect at most one of these in a case.
  std::string_view element() const {
    return !failures.empty()   ? "failure"
           : !problems.empty() ? "error"
           : !skipped.empty()  ? "skipped"
                               : "";
  }
};

TestCase case_of(const HarnessOutcome& harness, const Outcome& outcome) {
  TestCase test = {harness.title(), harness.problems, harness.notes, harness.not_fuzzed};
  if (harness.replayed > 0) test.notes.push_back("replayed " + counted(harness.replayed, "input"));
  for (const Finding& finding : outcome.findings) {
    if (!harness.reaches(finding.bug)) continue;
    if (finding.standing == Standing::kFails) {
      test.failures.push_back(&finding);
    } else {
      test.notes.push_back(
          fmt::format("bug {}, {}: {}", finding.bug.id, finding.bug.failure.title(), finding.why));
    }
  }
  return test;
}

std::string case_xml(const TestCase& test) {
  std::vector<std::string> summary;
  std::vector<std::string> details;
  for (const Finding* finding : test.failures) {
    summary.push_back(fmt::format("{} bug: {}", finding->why, finding->bug.failure.title()));
    details.push_back(fmt::format("{}\nThe baseline's line that accepts it:\n{}\n\n",
                                  finding->dossier, baseline_line(finding->bug)));
  }
  summary.insert(summary.end(), test.problems.begin(), test.problems.end());
  details.insert(details.end(), test.problems.begin(), test.problems.end());

  std::string xml =
      fmt::format("    <testcase classname=\"adarare\" name=\"{}\">\n", xml_line(test.name));
  if (!summary.empty()) {
    xml += fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n", test.element(),
                       test.failures.empty() ? "set-up" : "bug",
                       xml_line(fmt::format("{}", fmt::join(summary, "; "))), xml_lines(details));
  } else if (!test.skipped.empty()) {
    xml += fmt::format("      <skipped message=\"{}\"/>\n", xml_line(test.skipped));
  }
  if (!test.notes.empty()) {
    xml += fmt::format("      <system-out>{}</system-out>\n", xml_lines(test.notes));
  }
  return xml + "    </testcase>\n";
}

}  // namespace

std::string junit_report(const Outcome& outcome) {
  std::vector<TestCase> tests;
  tests.reserve(outcome.harnesses.size() + 1);
  for (const HarnessOutcome& harness : outcome.harnesses) {
    tests.push_back(case_of(harness, outcome));
  }
  if (!outcome.problems.empty()) tests.push_back({"(set-up)", outcome.problems});
  const auto count = [&](std::string_view element) {
    return std::ranges::count(tests, element, &TestCase::element);
  };
  const std::string totals =
      fmt::format(R"(name="adarare" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                  tests.size(), count("failure"), count("error"), outcome.seconds);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} "
      "skipped=\"{1}\">\n",
      totals, count("skipped"));
  for (const TestCase& test : tests) xml += case_xml(test);
  if (!outcome.notes.empty()) {
    xml += fmt::format("    <system-out>{}</system-out>\n", xml_lines(outcome.notes));
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace adarare::gate
