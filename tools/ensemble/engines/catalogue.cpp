#include "tools/ensemble/engines/catalogue.h"

#include <algorithm>
#include <set>
#include <utility>

#include "libadarare/mutate/dictionary_file.h"
#include "libadarare/support/error.h"
#include "tools/ensemble/engines/afl_instance.h"
#include "tools/ensemble/engines/plan.h"
#include "tools/ensemble/engines/requirements.h"
#include "tools/ensemble/engines/signalled_instance.h"

namespace adarare::engines {
namespace {

class DescribedEngine final : public Engine {
 public:
  explicit DescribedEngine(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)) {}

  const std::string& name() const override { return plan_->description().name; }

  std::unique_ptr<EngineInstance> create(const std::filesystem::path& folder) const override {
    if (plan_->description().suspension == Suspension::kLibrary) {
      return std::make_unique<AflInstance>(plan_, folder);
    }
    return std::make_unique<SignalledInstance>(plan_, folder);
  }

 private:
  std::shared_ptr<const Plan> plan_;
};

std::vector<Description> read_descriptions(const std::vector<std::string>& wanted) {
  const std::filesystem::path folder = installed_engines();
  const Words names = wanted.empty() ? engine_names(folder) : wanted;
  if (names.empty()) {
    throw Error("there are no engines in {}. Keep AdaRare's bin/ and share/ folders together.",
                folder.string());
  }
  std::vector<Description> descriptions;
  std::set<std::string> taken;
  for (const std::string& name : names) {
    const Description& engine = descriptions.emplace_back(read_description(name, folder));
    if (!taken.insert(engine.name).second) {
      throw Error("two engines are named {}. Leave one out, or rename its file.", engine.name);
    }
  }
  return descriptions;
}

}  // namespace

Catalogue load_catalogue(const Job& job, const std::vector<std::string>& wanted) {
  const auto target = find_program(job.target.native());
  if (!target) {
    throw Error("cannot run {}: there is no such program. Give the path of the target.",
                job.target.string());
  }
  Job bound = job;
  bound.target = std::filesystem::absolute(*target);

  Catalogue catalogue;
  std::vector<std::string>& notes = catalogue.notes;
  const std::string dictionary = mutate::portable_dictionary(job.dictionaries, notes);
  for (const Description& description : read_descriptions(wanted)) {
    try {
      const auto plan = std::make_shared<const Plan>(description, bound, dictionary);
      catalogue.engines.push_back(std::make_unique<DescribedEngine>(plan));
      for (const std::string& note : plan->notes()) {
        if (std::find(notes.begin(), notes.end(), note) == notes.end()) notes.push_back(note);
      }
    } catch (const Unavailable& reason) {
      catalogue.left_out.push_back({description.name, reason.what()});
    }
  }
  return catalogue;
}

}  // namespace adarare::engines
