#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace adarare::launch {

// The value of AFL_CUSTOM_MUTATOR_LIBRARY that loads `library` once and first, then the mutators in
// `users_list`. It holds in this process and across exec, but not in a child that closes its files.
std::string mutator_list(const std::filesystem::path& library, std::string_view users_list);

// Whether one of the mutators in such a list, other than the first, has a post-processor.
bool has_second_post_processor(std::string_view list);

}  // namespace adarare::launch
