#include "llvm-passes/points-to/copies.h"

#include <optional>

namespace adarare::points_to {
namespace {

constexpr size_t kMostPieces = 64;

// The members from 0 to `bound`, if there are any.
std::optional<Offsets> clip(const Offsets& offsets, int64_t bound) {
  if (offsets.last < 0) return std::nullopt;
  const int64_t first =
      offsets.first >= 0 ? offsets.first : Offsets::periodic(offsets.first, offsets.stride).first;
  if (first > bound) return std::nullopt;
  return Offsets::range(first, std::min<int64_t>(offsets.last, bound), offsets.stride);
}

}  // namespace

void CopySplitter::add_source(uint32_t copy, Location source) {
  if (program_.objects[source.object].size == 0 || is_saturated(copy)) return;
  contents_.resize(program_.objects.size());
  pieces_.resize(program_.copies.size());
  Contents& contents = contents_[source.object];
  contents.sources.push_back({copy, source.offsets + program_.copies[copy].from.offsets});
  budget_.allocate(2 * sizeof(Source));
  for (const Offsets& cell : contents.cells) add_piece(contents.sources.back(), cell);
}

void CopySplitter::add_cell(Location cell) {
  contents_.resize(program_.objects.size());
  Contents& contents = contents_[cell.object];
  contents.cells.push_back(cell.offsets);
  for (const Source& source : contents.sources) add_piece(source, cell.offsets);
}

void CopySplitter::add_piece(const Source& source, const Offsets& cell) {
  budget_.spend(1);
  Pieces& pieces = pieces_[source.copy];
  if (pieces.all) return;
  const Copy& copy = program_.copies[source.copy];
  const int64_t bound = copy.length - program_.word;
  std::optional<Offsets> piece = clip(cell - source.start, bound);
  if (!piece || llvm::is_contained(pieces.known, *piece)) return;

  const std::optional<Offsets> whole = clip(Offsets::anywhere(), bound);
  if (pieces.known.size() == kMostPieces) piece = whole;
  pieces.all = piece == whole;
  pieces.known.push_back(*piece);
  budget_.allocate(4 * sizeof(Access));
  const Pointer value = program_.load(copy.from + *piece, copy.point);
  program_.store(copy.to + *piece, value, copy.point, Access::Kind::kPossibleStore);
}

}  // namespace adarare::points_to
