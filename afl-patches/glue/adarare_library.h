/* The host's end of adarare_hooks.h: finds the callbacks, and makes their answers safe to use.
 * It needs nothing from AFL++. */
#ifndef ADARARE_LIBRARY_H
#define ADARARE_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

#include "adarare_hooks.h"

/* All zero until a library is attached. */
struct adarare_library {
  bool attached;
  void* data;
  __typeof__(afl_custom_adarare_run)* run;
  __typeof__(afl_custom_adarare_weight)* weight;
  __typeof__(afl_custom_adarare_energy)* energy;
  __typeof__(afl_custom_adarare_havoc)* havoc;
  __typeof__(afl_custom_adarare_comparisons)* comparisons;
  __typeof__(afl_custom_adarare_status)* status;
  __typeof__(afl_custom_adarare_executions)* executions; /* null in version 1 */
};

/* Offers the interface to one mutator, unless a library is attached already. `handle` is from
 * dlopen, or null for a Python mutator. Returns false, with the reason in `error`, if the mutator
 * accepted but cannot be used. */
bool adarare_offer(struct adarare_library* library, void* handle, void* data,
                   const struct adarare_host* host, char* error, size_t error_size);

/* The functions below need an attached library. A factor that is not above 0 counts as 1. */

/* The factor for an entry's chance of being picked, held within 1e-9 to 1e9. */
double adarare_ask_weight(const struct adarare_library* library, const struct adarare_seed* seed);

/* The factor for an entry's energy, at most 1,024 so that no stage's length can overflow. */
double adarare_ask_energy(const struct adarare_library* library, const struct adarare_seed* seed);

/* The plan for an input for which the host drew `steps`. It has at least one step. */
struct adarare_havoc adarare_ask_plan(const struct adarare_library* library, uint32_t steps);

/* The current arm, cut to 15 characters. Any that would be unsafe on a terminal or in afl-whatsup,
 * which evaluates fuzzer_stats as shell code, becomes '?'. */
struct adarare_status {
  char text[16];
};
struct adarare_status adarare_ask_status(const struct adarare_library* library);

/* The executions that the library has made by itself since the last call; 0 in version 1. */
uint64_t adarare_ask_executions(const struct adarare_library* library);

/* `length` times `factor`, rounded, and at least 1. */
uint32_t adarare_scale_length(uint32_t length, double factor);

#endif
