#include "libadarare/search/corpus.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "libadarare/mutate/mutant.h"
#include "libadarare/support/files.h"

namespace adarare::search {

void CorpusEntry::set_fields(std::span<const mutate::SizeField> learned) {
  fields_are_known = true;
  field_count = std::min(learned.size(), field_storage.size());
  std::copy_n(learned.begin(), field_count, field_storage.begin());
}

Corpus::Corpus() : buffer_(mutate::kMaxInputSize) {}

Bytes Corpus::read(SeedId id) {
  CorpusEntry& entry = entries_[id];
  const FileDescriptor file(open(entry.file.c_str(), O_RDONLY | O_CLOEXEC));
  const size_t size = std::max<ssize_t>(0, ::read(file.get(), buffer_.data(), buffer_.size()));
  if (size != entry.size) {
    entry.size = size;
    entry.fields_are_known = false;
    entry.field_count = 0;
  }
  return {buffer_.data(), size};
}

}  // namespace adarare::search
