#include "tools/ensemble/store/table_writer.h"

#include <cerrno>
#include <cstring>

#include "libadarare/support/error.h"

namespace adarare::store {

TableWriter::TableWriter(const std::filesystem::path& path, std::string header)
    : path_(path), draft_(path.string() + ".new"), file_(create_file(draft_)) {
  append(std::move(header));
}

void TableWriter::append(std::string row) {
  row += '\n';
  check(write_all(file_, row));
}

void TableWriter::publish() {
  sync_to_disk(draft_);
  check(rename(draft_.c_str(), path_.c_str()) == 0);
}

void TableWriter::close() { check(file_.close()); }

void TableWriter::check(bool succeeded) const {
  if (!succeeded) throw Error("cannot write {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace adarare::store
