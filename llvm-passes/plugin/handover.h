// What the linker shim tells the pass plugin. It goes through the environment, because lld has
// finished with its options by the time it loads a plugin. Both ends come from one build, so none
// of this is a public interface.
#pragma once

#include <string>
#include <string_view>

namespace adarare::plugin {

// The version of AFL++ as a number: 404 for 4.04c.
inline constexpr const char* kAflVersionVariable = "ADARARE_INTERNAL_AFL_VERSION";

// An open file that the plugin writes to once it has run. lld carries on when a plugin fails to
// load, so this is the only sign of success.
inline constexpr const char* kReceiptVariable = "ADARARE_INTERNAL_RECEIPT_FD";

// What the plugin may add to that file, about the code that it saw.
inline constexpr std::string_view kFoundNoEdges = "no edges\n";
inline constexpr std::string_view kFoundDlopen = "dlopen\n";

// Set in the link that makes the twin, where AFL++'s pass does not run. It names the ignore list.
inline constexpr const char* kTwinLinkVariable = "ADARARE_INTERNAL_TWIN_LINK";

// Set in the program's own link if there is a twin: the file with the contents of its section.
inline constexpr const char* kTwinFileVariable = "ADARARE_INTERNAL_TWIN_FILE";

// Set if the program's own link has AddressSanitizer, and so runtime/repeats/.
inline constexpr const char* kRepeatsVariable = "ADARARE_INTERNAL_HAS_REPEATS";

// Set in the link of a shared library.
inline constexpr const char* kLibraryVariable = "ADARARE_INTERNAL_IS_LIBRARY";

// The shim turns this setting off for whatever gets no runtime.
inline constexpr std::string_view kComparisonsSetting = "ADARARE_COMPARISONS";

// Holds a setting's value after checks and defaults, in its one canonical spelling.
inline std::string resolved_variable(std::string_view setting) {
  return std::string("ADARARE_INTERNAL_RESOLVED_").append(setting);
}

}  // namespace adarare::plugin
