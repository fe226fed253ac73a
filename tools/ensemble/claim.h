// Takes an output folder for a new campaign, or to resume the one in it.
#pragma once

#include <filesystem>
#include <string_view>

#include "libadarare/support/files.h"
#include "tools/ensemble/store/folder.h"

namespace adarare::ensemble {

struct Claim {
  FileDescriptor lock;
  store::Manifest manifest;
  bool is_resume = false;
};

// Creates and locks the folder. Unless it `is_own` already, it must be empty.
FileDescriptor take_folder(const std::filesystem::path& out, bool is_own, std::string_view owner);

// Stores `wanted`, merged with what a resume inherits: the earlier engines, the seed and the dates.
// Throws Error, and changes nothing, if the folder is busy, foreign or of another campaign.
Claim claim_folder(const std::filesystem::path& out, store::Manifest wanted);

}  // namespace adarare::ensemble
