#include "tools/ensemble/claim.h"

#include <algorithm>
#include <utility>

#include "libadarare/support/error.h"
#include "tools/ensemble/store/decisions.h"

namespace adarare::ensemble {
namespace {

using store::Manifest;

// A campaign that was killed in its first turn has logged none, but its instances hold finds.
bool has_fuzzed(const std::filesystem::path& out) {
  store::TurnRecord first;
  return store::DecisionReader(out).next(first) || !store::list_instances(out).empty();
}

// The target may have been rebuilt or moved, so only its name is compared.
void refuse_other_campaign(const std::filesystem::path& out, const Manifest& earlier,
                           const Manifest& wanted) {
  const std::string name = std::filesystem::path(earlier.target).filename();
  const bool is_stored_exactly = name.find("\uFFFD") == std::string::npos;
  if (is_stored_exactly && name != std::filesystem::path(wanted.target).filename()) {
    throw Error("{} is a campaign on {}. For another target, give -o another folder.", out.string(),
                name);
  }
  if (earlier.reward != wanted.reward) {
    throw Error("{0} was run with --reward {1}. Give that again, or give -o another folder.",
                out.string(), earlier.reward);
  }
}

void inherit(const Manifest& earlier, Manifest& wanted) {
  std::vector<std::string> engines = earlier.engines;
  for (const std::string& name : wanted.engines) {
    if (std::find(engines.begin(), engines.end(), name) == engines.end()) engines.push_back(name);
  }
  wanted.engines = std::move(engines);
  wanted.seed = earlier.seed;
  wanted.created_unix_ms = earlier.created_unix_ms;
  wanted.runs = earlier.runs;
}

}  // namespace

FileDescriptor take_folder(const std::filesystem::path& out, bool is_own, std::string_view owner) {
  std::error_code failure;
  std::filesystem::create_directories(out, failure);
  if (failure) {
    throw Error("cannot create the folder {}: {}. Give -o another.", out.string(),
                failure.message());
  }
  if (is_own) return store::lock(out);
  for (const auto& entry : std::filesystem::directory_iterator(out)) {
    const std::string name = entry.path().filename();
    // A start that was killed at once leaves the first, and a new disk comes with the second.
    if (name.starts_with(".carol_") || name == "lost+found") continue;
    throw Error("{} holds {}, and is not {}'s folder. Give -o a new or empty folder.", out.string(),
                name, owner);
  }
  return store::lock(out);
}

Claim claim_folder(const std::filesystem::path& out, Manifest wanted) {
  Claim claim{.lock = take_folder(out, store::is_ensemble(out), "an ensemble"),
              .is_resume = store::is_ensemble(out)};
  if (claim.is_resume) {
    const Manifest earlier = store::read_manifest(out);
    if (has_fuzzed(out)) refuse_other_campaign(out, earlier, wanted);
    inherit(earlier, wanted);
  }
  store::write_manifest(out, wanted);
  claim.manifest = std::move(wanted);
  return claim;
}

}  // namespace adarare::ensemble
