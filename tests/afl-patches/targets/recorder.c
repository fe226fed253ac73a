/* A mutator library that answers as its RECORDER_* variables say, and writes one line for each
 * call to the file RECORDER_LOG. -DWITHOUT_ATTACH, -DWITHOUT_STATUS and -DWITHOUT_EXECUTIONS leave
 * a callback out. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "afl-patches/adarare_hooks.h"

struct recorder {
  FILE* log;
  const struct adarare_host* host;
  unsigned turns;
};

static double setting(const char* name, double otherwise) {
  const char* text = getenv(name);
  return text ? strtod(text, NULL) : otherwise;
}

void* afl_custom_init(void* afl, unsigned seed) {
  (void)afl, (void)seed;
  struct recorder* recorder = calloc(1, sizeof *recorder);
  const char* log = getenv("RECORDER_LOG");
  if (!recorder || !log || !(recorder->log = fopen(log, "ae"))) abort();
  return recorder;
}

void afl_custom_deinit(void* data) {
  struct recorder* recorder = data;
  if (recorder->host && recorder->host->read_totals) {
    struct adarare_totals totals;
    recorder->host->read_totals(recorder->host->context, &totals);
    fprintf(recorder->log,
            "totals %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
            totals.queued, totals.active, totals.favored, totals.havoc_execs, totals.havoc_steps,
            totals.token_steps);
  }
  fclose(recorder->log);
  free(recorder);
}

/* Makes no input, but shows how long the custom mutator stage is. */
size_t afl_custom_fuzz(void* data, uint8_t* input, size_t size, uint8_t** output, uint8_t* other,
                       size_t other_size, size_t max_size) {
  (void)size, (void)other, (void)other_size, (void)max_size;
  fputs("fuzz\n", ((struct recorder*)data)->log);
  *output = input;
  return 0;
}

#ifndef WITHOUT_ATTACH
uint32_t afl_custom_adarare_attach(void* data, const struct adarare_host* host) {
  struct recorder* recorder = data;
  const uint32_t version = (uint32_t)setting("RECORDER_VERSION", ADARARE_HOOKS_VERSION);
  fprintf(recorder->log, "attach %u\n", host->version);
  if (version) recorder->host = host;
  return version;
}
#endif

/* Logs the flags, and the number of edges hit, or -1 if there is no map. */
void afl_custom_adarare_run(void* data, const struct adarare_run* run) {
  int edges = run->map ? 0 : -1;
  for (uint32_t at = 0; run->map && at < run->map_size; ++at) edges += run->map[at] != 0;
  fprintf(((struct recorder*)data)->log, "run %u %d\n", run->flags, edges);
}

static int is_left(const struct adarare_seed* seed) { return strstr(seed->file, ":left") != NULL; }

/* RECORDER_WEIGHT goes to the seed named "left" until turn RECORDER_SWAP, then to the others. */
double afl_custom_adarare_weight(void* data, const struct adarare_seed* seed) {
  const struct recorder* recorder = data;
  const int swapped = recorder->turns >= setting("RECORDER_SWAP", 1e9);
  fprintf(recorder->log, "weight %u %d\n", seed->flags, is_left(seed));
  return is_left(seed) != swapped ? setting("RECORDER_WEIGHT", 1) : 1;
}

double afl_custom_adarare_energy(void* data, const struct adarare_seed* seed) {
  struct recorder* recorder = data;
  fprintf(recorder->log, "energy %u %d\n", seed->flags, is_left(seed));
  if (++recorder->turns == setting("RECORDER_SWAP", 0)) {
    recorder->host->reweigh_queue(recorder->host->context);
  }
  return setting("RECORDER_ENERGY", 1);
}

void afl_custom_adarare_havoc(void* data, struct adarare_havoc* plan) {
  fprintf(((struct recorder*)data)->log, "havoc %u %.0f\n", plan->steps, plan->token_share);
  plan->steps = (uint32_t)setting("RECORDER_STEPS", plan->steps);
  plan->token_share = setting("RECORDER_SHARE", plan->token_share);
}

void afl_custom_adarare_comparisons(void* data, const struct adarare_comparison* sites,
                                    uint32_t count) {
  FILE* log = ((struct recorder*)data)->log;
  fprintf(log, "comparisons %u\n", count);
  for (uint32_t at = 0; at < count; ++at) {
    fprintf(log, "site %u %u %" PRIu64 "\n", sites[at].site, sites[at].matched_bytes,
            sites[at].distance);
  }
}

#ifndef WITHOUT_STATUS
const char* afl_custom_adarare_status(void* data) {
  (void)data;
  return getenv("RECORDER_STATUS");
}
#endif

#ifndef WITHOUT_EXECUTIONS
/* Writes no line, since it follows every run. */
uint64_t afl_custom_adarare_executions(void* data) {
  (void)data;
  return (uint64_t)setting("RECORDER_EXECUTIONS", 0);
}
#endif
