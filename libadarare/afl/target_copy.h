// How to run the target as afl-fuzz does, in a process of our own.
#pragma once

#include "libadarare/afl/invocation.h"
#include "libadarare/exec/server_process.h"
#include "libadarare/exec/target.h"

namespace adarare::afl {

// With afl-fuzz's timeout and its file for the input. Meaningful only after the dry run. Throws
// Error, with only the cause, if no other process can stand in for afl-fuzz's.
exec::Target copy_of_target(const Invocation& invocation);

exec::SizeRange input_sizes(const FuzzArguments& arguments);

// As afl-fuzz reads a number: as far as it goes.
std::optional<uint64_t> leading_number(const std::optional<std::string>& text);

}  // namespace adarare::afl
