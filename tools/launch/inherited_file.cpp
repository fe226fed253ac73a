#include "tools/launch/inherited_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "libadarare/support/error.h"

namespace adarare::launch {
namespace {

std::string descriptor_path(int number) { return fmt::format("/proc/self/fd/{}", number); }

}  // namespace

FileDescriptor memory_file(std::string_view contents) {
  FileDescriptor file(memfd_create("adarare", MFD_CLOEXEC));
  if (!file.is_open() || !write_all(file, contents)) {
    throw Error("cannot make a file in memory: {}", std::strerror(errno));
  }
  return file;
}

std::string path_of(const FileDescriptor& file) { return descriptor_path(file.get()); }

std::string lasting_path_of(const FileDescriptor& file) {
  const int copy = fcntl(file.get(), F_DUPFD, STDERR_FILENO + 1);
  if (copy < 0) throw Error("cannot keep a file open for afl-fuzz: {}", std::strerror(errno));
  return descriptor_path(copy);
}

}  // namespace adarare::launch
