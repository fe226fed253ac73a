#include "tools/results/report/page_template.h"
#include "tools/results/report/parts.h"

namespace adarare::report {
namespace {

// Keeps the leading rows that fit. Every list has its most telling rows first.
void shorten(Json& rows, size_t budget) {
  size_t kept = 0;
  for (size_t size = 0; kept < rows.size(); ++kept) {
    size += script_text(rows[kept]).size();
    if (size > budget) break;
  }
  rows.erase(rows.begin() + kept, rows.end());
}

void shorten_code(Json& code) {
  shorten(code["functions"], 400'000);
  if (!code["clones"].is_null()) shorten(code["clones"]["list"], 80'000);
  shorten(code["blockers"], 80'000);

  Json& files = code["files"];
  code["files_total"] = files.size();
  size_t line_budget = 500'000;
  for (Json& file : files) {
    const size_t size = script_text(file["lines"]).size();
    if (size <= line_budget) {
      line_budget -= size;
    } else {
      file.erase("lines");
      file.erase("text");
    }
  }
  shorten(files, 1'850'000);
}

}  // namespace

std::string script_text(const Json& json) {
  std::string text;
  for (const char letter : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    text += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
  }
  return text;
}

std::string page_of(Json report) {
  if (!report["code"]["source"].is_null()) shorten_code(report["code"]);
  shorten(report["crashes"]["saved"], 100'000);
  shorten(report["crashes"]["bugs"], 400'000);
  shorten(report["crashes"]["hangs"], 50'000);
  shorten(report["crashes"]["closed"], 100'000);
  return std::string(kPageHead).append(script_text(report)).append(kPageTail);
}

}  // namespace adarare::report
