// The layout is: the magic, the format, the target's hash, the sections, and a hash of all that.
#include "libadarare/audit/checkpoint.h"

#include <algorithm>

#include "libadarare/corpus/edges.h"
#include "libadarare/corpus/seeds.h"
#include "libadarare/feedback/minimal_cover.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"

namespace adarare::audit {
namespace {

constexpr std::string_view kCheckpointMagic = "AdaRare\n";
constexpr size_t kLargestCheckpoint = size_t{2} << 30;
constexpr SectionId kControllerSection = {"controller", 1};

// The hash catches accidents. This keeps any file at all from leading to an access out of bounds.
bool has_valid_indices(const control::State& state) {
  const auto has_model_shape = [](const control::ArmRecord& arm) {
    constexpr size_t kFeatures = control::kContextNames.size();
    return arm.sums.moment.size() == kFeatures && arm.sums.gram.size() == kFeatures * kFeatures;
  };
  const control::Choice& running = state.running;
  return running.arm >= 0 && running.arm < control::kArms && running.effective_arm >= 0 &&
         running.effective_arm < control::kKnobArms &&
         std::ranges::all_of(state.arms, has_model_shape);
}

struct SeedOfFormat1 : corpus::Seed {
  std::vector<exec::EdgeId> edges;

  static auto fields(auto& self) {
    return std::tie(self.content, self.size, self.rarity, self.rarity_samples, self.fuzzed,
                    self.edges);
  }
};

// Format 1 had no sections, and nothing of the search.
Checkpoint migrate_format_1(Decoder& decode) {
  Checkpoint checkpoint;
  auto& [window, epoch, state] = checkpoint.controller.emplace();
  std::vector<corpus::Edges::Row> edges;
  std::vector<SeedOfFormat1> old_seeds;
  decode(window, epoch, checkpoint.target, state.windows, state.windows_without_bits,
         state.clock_sec, state.last_revisit_sec, state.context, state.baseline.thrpt_ref,
         state.baseline.rates, state.arms, state.running, edges, old_seeds);

  std::vector<corpus::Seed> seeds;
  std::vector<std::vector<exec::EdgeId>> cover;
  for (SeedOfFormat1& seed : old_seeds) {
    // It did not say which seeds afl-fuzz had disabled, but a crash or a hang was never measured.
    seed.disabled = seed.rarity_samples == 0;
    cover.push_back(std::move(seed.edges));
    seeds.push_back(static_cast<const corpus::Seed&>(seed));
  }
  checkpoint.sections.put(corpus::Edges::kSection, edges);
  checkpoint.sections.put(corpus::Seeds::kSection, seeds);
  checkpoint.sections.put(feedback::MinimalCover::kSection, cover);
  return checkpoint;
}

}  // namespace

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const std::string contents = read_file(path, kLargestCheckpoint);
  const std::string_view bytes = contents;
  uint32_t format = 0;
  uint64_t hash = 0;
  if (!bytes.starts_with(kCheckpointMagic) ||
      bytes.size() < kCheckpointMagic.size() + sizeof format + sizeof hash) {
    throw Error("{} is not a checkpoint, or is cut short", path.string());
  }
  const std::string_view hashed = bytes.substr(0, bytes.size() - sizeof hash);
  Decoder(bytes.substr(hashed.size()))(hash);
  Decoder decode(hashed.substr(kCheckpointMagic.size()));
  decode(format);
  if (format == 0 || format > kCheckpointFormat) {
    throw Error("{} has format {}, but this release reads only up to {}", path.string(), format,
                kCheckpointFormat);
  }
  const auto require = [&](bool is_sound) {
    if (!is_sound) throw Error("{} is damaged or cut short", path.string());
  };
  require(hash == hash_bytes(hashed));
  Checkpoint checkpoint;
  if (format == 1) {
    checkpoint = migrate_format_1(decode);
  } else {
    decode(checkpoint.target, checkpoint.sections);
  }
  require(decode.is_whole());
  if (SavedController saved; checkpoint.sections.get(kControllerSection, saved)) {
    checkpoint.controller = std::move(saved);
    checkpoint.sections.erase(kControllerSection);
  }
  require(!checkpoint.controller || has_valid_indices(checkpoint.controller->state));
  return checkpoint;
}

void write_checkpoint(const std::filesystem::path& path, Checkpoint checkpoint) {
  if (checkpoint.controller) checkpoint.sections.put(kControllerSection, *checkpoint.controller);
  Encoder encode{std::string(kCheckpointMagic)};
  encode(kCheckpointFormat, checkpoint.target, checkpoint.sections);
  encode(hash_bytes(encode.bytes));
  replace_file(path, encode.bytes, Survives::kPowerCut);
}

}  // namespace adarare::audit
