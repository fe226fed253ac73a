// `adarare doctor`. Checks each thing that AdaRare depends on, by calling the code that uses it,
// and prints the findings. Only a temporary folder is written to.
#pragma once

namespace adarare::doctor {

// Returns whether nothing is wrong.
bool show_diagnosis(bool json);

}  // namespace adarare::doctor
