// The layout is: the magic, the format, the fields in the order of transfer_fields, and a hash of
// all that. Numbers are little-endian, and a list starts with its length in 64 bits.
#include "libadarare/audit/checkpoint.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/limits.h"

namespace adarare::audit {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kCheckpointMagic = "AdaRare\n";
constexpr size_t kLargestCheckpoint = size_t{2} << 30;

template <typename Value, typename Type>
concept MaybeConst = std::is_same_v<std::remove_const_t<Value>, Type>;

// One list of fields serves both directions: `io` is an Encoder or a Decoder.
void transfer_fields(auto& io, MaybeConst<control::RateHistory> auto& rates) {
  io(rates.edges, rates.rarity, rates.cmp);
}
void transfer_fields(auto& io, MaybeConst<control::ArmRecord> auto& arm) {
  io(arm.sums.gram, arm.sums.moment, arm.pulls, arm.total, arm.windows, arm.idleness,
     arm.last_throughput, arm.bits_rate);
}
void transfer_fields(auto& io, MaybeConst<control::Choice> auto& choice) {
  io(choice.arm, choice.effective_arm, choice.pi, choice.sharing_weight, choice.reason,
     choice.draw);
}
void transfer_fields(auto& io, MaybeConst<control::State> auto& state) {
  io(state.windows, state.windows_without_bits, state.clock_sec, state.last_revisit_sec,
     state.context, state.baseline.thrpt_ref, state.baseline.rates, state.arms, state.running);
}
void transfer_fields(auto& io, MaybeConst<coverage::EdgeRecord> auto& record) {
  io(record.edge, record.buckets, record.hits);
}
void transfer_fields(auto& io, MaybeConst<coverage::SavedSeed> auto& saved) {
  io(saved.seed.content, saved.seed.size, saved.seed.rarity, saved.seed.rarity_samples,
     saved.seed.fuzzed, saved.edges);
}
void transfer_fields(auto& io, MaybeConst<Checkpoint> auto& checkpoint) {
  io(checkpoint.window, checkpoint.epoch, checkpoint.target, checkpoint.state,
     checkpoint.coverage.edges, checkpoint.coverage.seeds);
}

class Encoder {
 public:
  void operator()(const auto&... values) { (put(values), ...); }

  std::string bytes{kCheckpointMagic};

 private:
  template <typename Value>
  void put(const Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.begin(); }) {
      if constexpr (requires { value.capacity(); }) put(uint64_t{value.size()});
      for (const auto& element : value) put(element);
    } else {
      transfer_fields(*this, value);
    }
  }
};

// Past the end it yields zeros, and is no longer ok().
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }

  bool ok() const { return ok_; }
  bool at_end() const { return rest_.empty(); }

 private:
  void get(bool& flag) {
    uint8_t byte = 0;
    get(byte);
    flag = byte != 0;
  }

  template <typename Element>
  void get(std::vector<Element>& list) {
    uint64_t length = 0;
    get(length);
    list.clear();
    while (ok_ && list.size() < length) get(list.emplace_back());
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      ok_ = ok_ && rest_.size() >= sizeof value;
      if (!ok_) return;
      std::memcpy(&value, rest_.data(), sizeof value);
      rest_.remove_prefix(sizeof value);
    } else if constexpr (requires { value.begin(); }) {
      for (auto& element : value) get(element);
    } else {
      transfer_fields(*this, value);
    }
  }

  std::string_view rest_;
  bool ok_ = true;
};

// The hash catches accidents. This keeps any file at all from leading to an access out of bounds.
bool has_valid_indices(const Checkpoint& checkpoint) {
  const auto all = [](const auto& list, auto test) {
    return std::all_of(list.begin(), list.end(), test);
  };
  const auto is_edge = [](exec::EdgeId edge) { return edge < kLargestMap; };
  const auto has_model_shape = [](const control::ArmRecord& arm) {
    constexpr size_t kFeatures = control::kContextNames.size();
    return arm.sums.moment.size() == kFeatures && arm.sums.gram.size() == kFeatures * kFeatures;
  };
  const control::Choice& running = checkpoint.state.running;
  return running.arm >= 0 && running.arm < control::kArms && running.effective_arm >= 0 &&
         running.effective_arm < control::kKnobArms &&
         all(checkpoint.state.arms, has_model_shape) &&
         all(checkpoint.coverage.edges, [&](const auto& record) { return is_edge(record.edge); }) &&
         all(checkpoint.coverage.seeds, [&](const auto& seed) { return all(seed.edges, is_edge); });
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
  if (format != kCheckpointFormat) {
    throw Error("{} has format {}, but this release reads only {}", path.string(), format,
                kCheckpointFormat);
  }
  Checkpoint checkpoint;
  decode(checkpoint);
  if (hash != hash_bytes(hashed) || !decode.ok() || !decode.at_end() ||
      !has_valid_indices(checkpoint)) {
    throw Error("{} is damaged or cut short", path.string());
  }
  return checkpoint;
}

void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
  Encoder encode;
  encode(kCheckpointFormat, checkpoint);
  encode(hash_bytes(encode.bytes));
  replace_file(path, encode.bytes);
}

}  // namespace adarare::audit
