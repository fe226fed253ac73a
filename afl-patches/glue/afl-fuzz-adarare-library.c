#include "adarare_library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static const double kLeastWeight = 1e-9;
static const double kMostWeight = 1e9;
static const double kMostEnergy = 1024;

static void* require(void* handle, const char* name, const char** missing) {
  void* callback = dlsym(handle, name);
  if (!callback && !*missing) *missing = name;
  return callback;
}

bool adarare_offer(struct adarare_library* library, void* handle, void* data,
                   const struct adarare_host* host, char* error, size_t error_size) {
  if (library->attached || !handle) return true;
  __typeof__(afl_custom_adarare_attach)* attach = dlsym(handle, "afl_custom_adarare_attach");
  const uint32_t version = attach ? attach(data, host) : 0;
  if (version == 0) return true;
  if (version > host->version) {
    snprintf(error, error_size,
             "chose version %u of AdaRare's hooks, but this afl-fuzz speaks up to version %u",
             version, host->version);
    return false;
  }

  const char* missing = NULL;
  struct adarare_library found = {.attached = true, .data = data};
  found.run = require(handle, "afl_custom_adarare_run", &missing);
  found.weight = require(handle, "afl_custom_adarare_weight", &missing);
  found.energy = require(handle, "afl_custom_adarare_energy", &missing);
  found.havoc = require(handle, "afl_custom_adarare_havoc", &missing);
  found.comparisons = require(handle, "afl_custom_adarare_comparisons", &missing);
  found.status = require(handle, "afl_custom_adarare_status", &missing);
  if (version >= 2) found.executions = require(handle, "afl_custom_adarare_executions", &missing);
  if (missing) {
    snprintf(error, error_size, "accepted AdaRare's hooks, but does not export %s", missing);
    return false;
  }
  *library = found;
  return true;
}

static double usable_factor(double factor, double least, double most) {
  if (!(factor > 0)) return 1; /* NaN too */
  if (factor < least) return least;
  return factor < most ? factor : most;
}

double adarare_ask_weight(const struct adarare_library* library, const struct adarare_seed* seed) {
  return usable_factor(library->weight(library->data, seed), kLeastWeight, kMostWeight);
}

double adarare_ask_energy(const struct adarare_library* library, const struct adarare_seed* seed) {
  return usable_factor(library->energy(library->data, seed), 0, kMostEnergy);
}

struct adarare_havoc adarare_ask_plan(const struct adarare_library* library, uint32_t steps) {
  struct adarare_havoc plan = {.steps = steps, .token_share = -1};
  library->havoc(library->data, &plan);
  if (plan.steps == 0) plan.steps = 1;
  return plan;
}

struct adarare_status adarare_ask_status(const struct adarare_library* library) {
  struct adarare_status status = {{0}};
  const char* text = library->status(library->data);
  for (size_t at = 0; text && at + 1 < sizeof status.text && text[at]; ++at) {
    const bool safe = text[at] > ' ' && text[at] <= '~' && !strchr("\"$\\`", text[at]);
    status.text[at] = safe ? text[at] : '?';
  }
  return status;
}

uint64_t adarare_ask_executions(const struct adarare_library* library) {
  return library->executions ? library->executions(library->data) : 0;
}

uint32_t adarare_scale_length(uint32_t length, double factor) {
  const double scaled = length * factor + 0.5;
  if (scaled < 1) return 1;
  return scaled < UINT32_MAX ? (uint32_t)scaled : UINT32_MAX;
}
