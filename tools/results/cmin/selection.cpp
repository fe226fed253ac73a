#include "tools/results/cmin/selection.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "libadarare/support/error.h"

namespace adarare::cmin {

std::vector<Feature> features_of(exec::Trace trace, bool edges_only) {
  std::vector<Feature> features;
  exec::for_each_hit(trace, [&](exec::EdgeId edge, uint8_t count) {
    features.push_back(edge * kClasses +
                       (edges_only ? 0 : std::countr_zero(exec::bucket_bit(count))));
  });
  return features;
}

bool FeatureSet::lacks_any(std::span<const Feature> features) const {
  return std::ranges::any_of(features, [&](Feature feature) {
    const size_t edge = feature / kClasses;
    return edge >= classes_.size() || (classes_[edge] >> feature % kClasses & 1) == 0;
  });
}

void FeatureSet::add(std::span<const Feature> features) {
  for (const Feature feature : features) {
    const size_t edge = feature / kClasses;
    if (edge >= classes_.size()) classes_.resize(edge + 1);
    classes_[edge] |= 1U << feature % kClasses;
  }
}

size_t FeatureSet::size() const {
  size_t count = 0;
  for (const uint8_t classes : classes_) count += std::popcount(classes);
  return count;
}

size_t FeatureSet::edges() const { return classes_.size() - std::ranges::count(classes_, 0); }

Candidates::Candidates(const std::filesystem::path& file)
    : path_(file), file_(open_file(file, O_RDWR | O_CREAT | O_APPEND)) {}

void Candidates::add(Candidate candidate, std::string_view contents,
                     std::span<const Feature> features) {
  const std::scoped_lock lock(mutex_);
  if (!write_all(file_, contents) ||
      !write_all(file_, {reinterpret_cast<const char*>(features.data()), features.size_bytes()})) {
    throw Error("cannot write {}: {}. Set TMPDIR to a folder with more room.", path_.string(),
                std::strerror(errno));
  }
  candidate.offset = end_;
  candidate.size = contents.size();
  candidate.features = features.size();
  end_ += contents.size() + features.size_bytes();
  all_.push_back(std::move(candidate));
}

Selection Candidates::select() {
  std::ranges::sort(all_, {}, &Candidate::rank);
  Selection selection;
  FeatureSet covered;
  FeatureSet reached;
  for (const Candidate& candidate : all_) {
    const std::vector<Feature> own = features(candidate);
    const bool is_new = covered.lacks_any(own);
    reached.add(own);
    if (candidate.verdict == exec::Verdict::kExited) {
      if (is_new) selection.kept.push_back(candidate);
      covered.add(own);
    } else if (is_new || candidate.is_suspect || candidate.build.empty()) {
      // Whether a sanitizer got to see any other input depends on the threads' shares.
      selection.failed.push_back(candidate);
    }
  }
  drop_redundant(selection.kept);
  selection.edges = covered.edges();
  selection.features = covered.size();
  selection.edges_set_apart = reached.edges() - covered.edges();
  return selection;
}

void Candidates::drop_redundant(std::vector<Candidate>& kept) const {
  std::vector<uint32_t> holders;  // By feature.
  for (const Candidate& candidate : kept) {
    for (const Feature feature : features(candidate)) {
      if (feature >= holders.size()) holders.resize(feature + 1);
      ++holders[feature];
    }
  }
  std::vector<Candidate> needed;
  for (; !kept.empty(); kept.pop_back()) {
    const std::vector<Feature> own = features(kept.back());
    if (std::ranges::any_of(own, [&](Feature feature) { return holders[feature] == 1; })) {
      needed.push_back(kept.back());
    } else {
      for (const Feature feature : own) --holders[feature];
    }
  }
  kept.assign(needed.rbegin(), needed.rend());
}

std::string Candidates::contents(const Candidate& candidate) const {
  std::string bytes(candidate.size, '\0');
  read_at(candidate.offset, bytes.data(), bytes.size());
  return bytes;
}

std::vector<Feature> Candidates::features(const Candidate& candidate) const {
  std::vector<Feature> list(candidate.features);
  read_at(candidate.offset + candidate.size, list.data(), list.size() * sizeof(Feature));
  return list;
}

void Candidates::read_at(uint64_t offset, void* into, size_t size) const {
  if (pread(file_.get(), into, size, static_cast<off_t>(offset)) != static_cast<ssize_t>(size)) {
    throw Error("cannot read {}: {}", path_.string(), std::strerror(errno));
  }
}

}  // namespace adarare::cmin
