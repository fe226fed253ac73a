// The parts of a report's data. All their text is printable().
#pragma once

#include <cstddef>
#include <string>

#include "libadarare/support/json.h"
#include "tools/results/campaign/campaign.h"
#include "tools/results/report/report.h"
#include "tools/results/status/status.h"

namespace adarare::report {

// Something that the reader should know, with a command that mends it if there is one.
inline Json notice(const std::string& text, const std::string& command = "") {
  return {{"text", text}, {"command", command.empty() ? Json() : Json(command)}};
}

// These append to the report's `histories`, `schedules` and `notices`. No series gets more than
// `points` values.
void add_afl_instance(const campaign::Instance& instance, size_t points, Json& report);
void add_ensemble(const campaign::Campaign& campaign, size_t points, Json& report);
void add_project(const campaign::Campaign& campaign, size_t points, Json& report);
void add_share(const campaign::Campaign& campaign, size_t points, Json& report);

Json crashes_json(const campaign::Campaign& campaign, size_t points, bool with_source);

Json code_json(const campaign::Campaign& campaign, const status::Status& status,
               const Options& options);

// What `adarare coverage` stored for a campaign of any kind, or null. If that cannot be read, it
// adds to `notices`. For a page, the lists are cut short.
Json source_coverage_json(const campaign::Campaign& campaign, const Options& options,
                          Json& notices);

// Gives as many of code's files their text as a page has room for.
void add_source_text(const std::filesystem::path& program, const Options& options, Json& code);

// JSON that nothing in its strings can break out of a <script> element.
std::string script_text(const Json& json);

// The whole page. Shortens the report's longest lists, so that any campaign's page stays small.
std::string page_of(Json report);

}  // namespace adarare::report
