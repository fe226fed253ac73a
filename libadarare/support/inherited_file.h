// Files that another program reaches through a descriptor it inherits, so that nothing is left on
// disk.
#pragma once

#include <string>
#include <string_view>

#include "libadarare/support/files.h"

namespace adarare {

// A file without a name, which lasts as long as a descriptor for it.
FileDescriptor memory_file(std::string_view contents);

// A second descriptor for the file, which child processes inherit under the same number.
FileDescriptor inheritable_copy(const FileDescriptor& file);

size_t size_of(const FileDescriptor& file);

// A path that opens the same file in this process.
std::string path_of(const FileDescriptor& file);

// A path that opens the same file for the rest of this process's life, across exec.
std::string lasting_path_of(const FileDescriptor& file);

}  // namespace adarare
