// Joins a campaign to a share folder.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "tools/ensemble/dispatch/loop.h"
#include "tools/ensemble/engines/catalogue.h"
#include "tools/ensemble/options.h"
#include "tools/ensemble/share/node.h"

namespace adarare::ensemble {

// What the harness is called in a share folder.
std::string shared_name(const harness::Request& request);

// `first_program` is that of the first name. Throws Error if it cannot be run.
share::Identity identity_of(bool is_project, std::vector<std::string> names,
                            const std::string& first_program);

// Makes the loop of `plan` give its news to `node`, and take its imports from there.
void plan_sharing(share::Node& node, const std::string& name, const engines::Job& job,
                  const std::filesystem::path& measured, dispatch::Plan& plan);

}  // namespace adarare::ensemble
