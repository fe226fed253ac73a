#include "libadarare/search/corpus.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "libadarare/mutate/mutant.h"
#include "libadarare/support/files.h"

namespace adarare::search {

Corpus::Corpus() : buffer_(mutate::kMaxInputSize) {}

Bytes Corpus::read(SeedId id) {
  CorpusEntry& entry = entries_[id];
  const FileDescriptor file(open(entry.file.c_str(), O_RDONLY | O_CLOEXEC));
  entry.size = std::max<ssize_t>(0, ::read(file.get(), buffer_.data(), buffer_.size()));
  return {buffer_.data(), entry.size};
}

}  // namespace adarare::search
