// Works out what an output folder holds. Every command that takes OUT starts here.
//
// The other headers each answer one question about a Campaign or an Instance: its state.h, its
// progress.h, its batches.h, its saved_inputs.h and its target.h. None runs anything, and none
// writes but to unpack a share folder's inputs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace adarare::share {
class View;
}

namespace adarare::campaign {

enum class Kind : uint8_t { kAfl, kEnsemble, kProject };

constexpr const char* kind_name(Kind kind) {
  return kind == Kind::kAfl ? "afl" : kind == Kind::kEnsemble ? "ensemble" : "project";
}

// The folder of one afl-fuzz.
struct Instance {
  std::string name;
  std::filesystem::path folder;
  bool has_log = false;  // The controller ran in it.
};

// Paths start as the user spelt OUT, so they can be shown and pasted into commands.
struct Campaign {
  Kind kind = Kind::kAfl;
  std::filesystem::path folder;
  // For kAfl at least one, by name. For kEnsemble those of its instances that are afl-fuzz, if any,
  // under the names that its log gives them.
  std::vector<Instance> instances;
  // For kProject, which has no instances: an ensemble for each harness that has ever been started,
  // by name. The program of one may since have been removed.
  std::vector<Campaign> harnesses;
  std::string name;  // Of one of those: its program's path below BIN.
  // Set for a share folder and for each of its harnesses. It is then an ensemble or a project whose
  // records and inputs are in the view, and has no instances.
  std::shared_ptr<share::View> share;
};

// For a part of a share folder, what the view calls it.
const std::string& shared_name(const Campaign& campaign);

// The campaigns of one target each: a project's harnesses, or else the campaign itself. The other
// headers here answer only for those.
std::span<const Campaign> parts_of(const Campaign& campaign);

// Takes what was given to -o of afl-fuzz, an ensemble or a project, or to --share, or the folder of
// one instance or harness. Throws Error for anything else. Writes nothing.
Campaign open_campaign(const std::filesystem::path& folder);

// False if the instance's latest run is known to have loaded no mutator library.
bool library_ran_last(const Instance& instance);

// Whether the log and the checkpoint tell of the instance's latest run. They outlast both a resume
// and a fresh start without the controller.
bool controller_ran_last(const Instance& instance);

// A folder's entries by name; none if it is absent. Throws Error if it is there but unreadable.
std::vector<std::filesystem::directory_entry> list_folder(const std::filesystem::path& folder);

// A small text file's contents; empty if it is absent.
std::string text_or_nothing(const std::filesystem::path& file);

}  // namespace adarare::campaign
