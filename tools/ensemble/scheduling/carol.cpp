// CAROL's Method II (Algorithm 2): a ridge model predicts each engine's next reward from its
// context, and a random multiple of the model's uncertainty keeps the others in contention.

#include <algorithm>

#include "libadarare/learn/fourier.h"
#include "libadarare/learn/projection.h"
#include "libadarare/learn/ridge.h"
#include "libadarare/learn/sampling.h"
#include "tools/ensemble/scheduling/rule.h"

namespace adarare::scheduling {
namespace {

constexpr size_t kFourierFeatures = 16;
constexpr double kBandwidth = 4;
constexpr double kDefaultRidge = 10;
constexpr size_t kReducedRank = 3;

// What a model sees of a context: some columns, then an intercept.
class Features {
 public:
  explicit Features(size_t columns) : columns_(columns) { values_[columns] = 1; }

  std::span<double> columns() { return {values_.data(), columns_}; }
  std::span<const double> all() const { return {values_.data(), columns_ + 1}; }

 private:
  std::array<double, kFourierFeatures + 1> values_{};
  size_t columns_;
};

Features linear_features(const Signals& signals) {
  static_assert(kSignalCount <= kFourierFeatures);
  Features features(kSignalCount);
  std::copy(signals.begin(), signals.end(), features.columns().begin());
  return features;
}

Score perturb(const learn::Estimate& estimate, Random& random) {
  const auto [mean, width] = estimate;
  return {mean, width, mean + learn::draw_normal(random) * width};
}

class CarolRule : public Rule {
 public:
  explicit CarolRule(const Options& options)
      : form_(options.ablation == "context"  ? Form::kIntercept
              : options.ablation == "linear" ? Form::kLinear
                                             : Form::kFourier),
        explores_(options.ablation != "exploration"),
        shared_(options.ablation == "shared"),
        ridge_(options.ridge.value_or(kDefaultRidge)),
        fourier_(kSignalCount, kFourierFeatures, kBandwidth, Random(options.seed)),
        sums_(shared_ ? 1 : options.engines, learn::RidgeSums(represent({}).all().size())),
        fits_(sums_.size(), learn::RidgeFit(sums_.front(), ridge_)) {}

  Score rate(const Candidate& candidate, Random& random) const override {
    const Features features = represent(candidate.context.standardised);
    const learn::Estimate estimate = fits_[model_of(candidate.engine)].predict(features.all());
    if (!explores_) return {estimate.mean, estimate.width, estimate.mean};
    return perturb(estimate, random);
  }

  void learn(const Turn& turn, const TrackRecord&) override {
    const size_t model = model_of(turn.engine);
    sums_[model].add(represent(turn.context.standardised).all(), turn.outcome.reward);
    fits_[model] = learn::RidgeFit(sums_[model], ridge_);
  }

 private:
  enum class Form : uint8_t { kFourier, kLinear, kIntercept };

  size_t model_of(size_t engine) const { return shared_ ? 0 : engine; }

  Features represent(const Signals& signals) const {
    if (form_ == Form::kIntercept) return Features(0);
    if (form_ == Form::kLinear) return linear_features(signals);
    Features features(kFourierFeatures);
    fourier_.expand(signals, features.columns());
    return features;
  }

  Form form_;
  bool explores_;
  bool shared_;
  double ridge_;
  learn::FourierFeatures fourier_;
  std::vector<learn::RidgeSums> sums_;
  std::vector<learn::RidgeFit> fits_;
};

// The rank3 ablation. Linear models of all the signals find the few directions that the engines'
// rewards depend on most, and the models that decide see only those.
class ReducedRankRule : public Rule {
 public:
  explicit ReducedRankRule(const Options& options)
      : ridge_(options.ridge.value_or(kDefaultRidge)),
        sums_(options.engines, learn::RidgeSums(kSignalCount + 1)),
        weights_(options.engines, std::vector<double>(kSignalCount)) {
    refit();
  }

  Score rate(const Candidate& candidate, Random& random) const override {
    std::array<double, kReducedRank + 1> reduced{};
    learn::project(directions_, linear_features(candidate.context.standardised).all(), reduced);
    return perturb(fits_[candidate.engine].predict(reduced), random);
  }

  void learn(const Turn& turn, const TrackRecord&) override {
    learn::RidgeSums& sums = sums_[turn.engine];
    sums.add(linear_features(turn.context.standardised).all(), turn.outcome.reward);
    const learn::RidgeFit full(sums, ridge_);
    std::copy_n(full.coefficients().begin(), kSignalCount, weights_[turn.engine].begin());
    refit();
  }

 private:
  void refit() {
    directions_ = learn::leading_directions(weights_, kReducedRank);
    // The intercept passes through as a direction of its own.
    for (auto& direction : directions_) direction.push_back(0);
    directions_.emplace_back(kSignalCount + 1).back() = 1;
    fits_.clear();
    for (const auto& sums : sums_) fits_.emplace_back(learn::project(directions_, sums), ridge_);
  }

  double ridge_;
  std::vector<learn::RidgeSums> sums_;
  learn::Rows weights_;
  learn::Rows directions_;
  std::vector<learn::RidgeFit> fits_;
};

}  // namespace

std::unique_ptr<Rule> make_carol(const Options& options) {
  if (options.ablation == "rank3") return std::make_unique<ReducedRankRule>(options);
  return std::make_unique<CarolRule>(options);
}

}  // namespace adarare::scheduling
