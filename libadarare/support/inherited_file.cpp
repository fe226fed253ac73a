#include "libadarare/support/inherited_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "libadarare/support/error.h"

namespace adarare {
namespace {

std::string descriptor_path(int number) { return fmt::format("/proc/self/fd/{}", number); }

int copy_without_close_on_exec(const FileDescriptor& file) {
  const int copy = fcntl(file.get(), F_DUPFD, STDERR_FILENO + 1);
  if (copy < 0) throw Error("cannot keep a file open for a child: {}", std::strerror(errno));
  return copy;
}

}  // namespace

FileDescriptor memory_file(std::string_view contents) {
  FileDescriptor file(memfd_create("adarare", MFD_CLOEXEC));
  if (!file.is_open() || !write_all(file, contents)) {
    throw Error("cannot make a file in memory: {}", std::strerror(errno));
  }
  return file;
}

FileDescriptor inheritable_copy(const FileDescriptor& file) {
  return FileDescriptor(copy_without_close_on_exec(file));
}

size_t size_of(const FileDescriptor& file) {
  struct stat status {};
  return fstat(file.get(), &status) == 0 ? status.st_size : 0;
}

std::string path_of(const FileDescriptor& file) { return descriptor_path(file.get()); }

std::string lasting_path_of(const FileDescriptor& file) {
  return descriptor_path(copy_without_close_on_exec(file));
}

}  // namespace adarare
