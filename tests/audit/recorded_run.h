// Starts or resumes a made-up campaign in a folder, as the library does.
#pragma once

#include "libadarare/audit/files.h"
#include "libadarare/audit/journal.h"
#include "tests/harness/windows.h"

namespace adarare::testing {

struct RecordedRun {
  static constexpr uint64_t kTarget = 42;
  static constexpr SectionId kSection = {"part", 1};

  explicit RecordedRun(const std::filesystem::path& folder, const config::Environment& values = {})
      : earlier(audit::recover(folder, kTarget)),
        controller(control::Parameters(settings_with(values)),
                   earlier.state.value_or(control::State())),
        journal(folder, kTarget, earlier,
                audit::Epoch{.version = "1", .host = "stock", .settings = settings_with(values)}),
        random(earlier.last_window) {
    journal.save_snapshot();
  }

  RecordedRun& windows(int count) {
    for (int i = 0; i < count; ++i) {
      audit::Row row = {.telemetry = random_window(random)};
      row.decision = controller.close_window(row.telemetry, random.uniform());
      journal.append(row);
    }
    return *this;
  }

  RecordedRun& checkpoint() {
    Sections sections;
    sections.put(kSection);
    journal.save_checkpoint(controller.state(), sections);
    return *this;
  }

  control::State state() const { return controller.state(); }

  audit::Inheritance earlier;
  control::Controller controller;
  audit::Journal journal;
  Random random;
};

}  // namespace adarare::testing
