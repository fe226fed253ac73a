#include "tools/ensemble/store/table_writer.h"

#include <cerrno>
#include <cstring>

#include "libadarare/support/error.h"

namespace adarare::ensemble_folder {

TableWriter::TableWriter(const std::filesystem::path& path, std::string header)
    : path_(path), draft_(path.string() + ".new"), file_(create_file(draft_)) {
  append(std::move(header));
}

void TableWriter::append(std::string row) {
  row += '\n';
  if (!write_all(file_, row)) {
    throw Error("cannot write {}: {}", path_.string(), std::strerror(errno));
  }
}

void TableWriter::publish() { std::filesystem::rename(draft_, path_); }

}  // namespace adarare::ensemble_folder
