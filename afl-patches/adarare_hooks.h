/* The interface between a patched afl-fuzz (the host) and the library that steers it.
 *
 * The callbacks extend AFL++'s custom mutator API: the host looks them up in each mutator library,
 * and `data` is what that library's afl_custom_init returned. All calls come from one thread.
 * Pointers are valid only during the call, unless a comment says otherwise. This header needs
 * nothing from AFL++. A version only adds to the one before, and what it adds is marked.
 */
#ifndef ADARARE_HOOKS_H
#define ADARARE_HOOKS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ADARARE_HOOKS_VERSION 2

struct adarare_totals {
  /* As they are now. */
  uint64_t queued, active, favored;
  /* Since the host started: inputs made by its havoc and splice stages, the steps applied to them,
   * and the steps that inserted or overwrote a token. */
  uint64_t havoc_execs, havoc_steps, token_steps;
};

/* What the library may ask of the host. It stays valid until afl_custom_deinit. */
struct adarare_host {
  uint32_t version; /* the newest that the host speaks */
  void* context;    /* the first argument of the functions below */
  /* May walk the whole queue. */
  void (*read_totals)(void* context, struct adarare_totals* totals);
  /* The weights changed: the host asks for them again before it next picks an entry. */
  void (*reweigh_queue)(void* context);
};

#define ADARARE_RUN_TIMED_OUT 1u
#define ADARARE_RUN_CRASHED 2u
/* The input is not a fresh mutant: an initial seed, an import, an entry being calibrated or scored
 * again, or a timeout being confirmed. */
#define ADARARE_RUN_REPLAY 4u

struct adarare_run {
  /* Raw hit counts, or null if the run was of another binary, such as CmpLog's. When the input is
   * then queued, the same memory holds its bucketed counts during afl_custom_queue_new_entry. */
  const uint8_t* map;
  uint32_t map_size;
  uint32_t flags; /* ADARARE_RUN_* */
};

#define ADARARE_SEED_FAVORED 1u
#define ADARARE_SEED_FUZZED 2u
/* The host walks the queue in order (-M, -Z), so weights have no effect. */
#define ADARARE_SEED_IN_ORDER 4u

struct adarare_seed {
  const char* file; /* as given to afl_custom_queue_get */
  uint32_t flags;   /* ADARARE_SEED_* */
};

/* The plan for one havoc input. The host fills in its own, and the library may change it. */
struct adarare_havoc {
  uint32_t steps; /* at least 1 */
  /* The chance that a step uses a token, when the host has any. Negative, as the host fills it in,
   * leaves the choice of operators to the host. */
  double token_share;
};

/* The closest that one comparison site came to equality in one CmpLog run. */
struct adarare_comparison {
  uint32_t site;          /* the same for the same site in every run; below 65536 */
  uint32_t matched_bytes; /* the most bytes that its two operands had in common */
  uint64_t distance;      /* the smallest difference between them */
};

/* Called once, after afl_custom_init and before any seed is read. Returns the version that both
 * sides will speak, at most host->version, or 0 to decline. The host calls the functions below only
 * on the first library that accepts, which must export all those of that version. */
uint32_t afl_custom_adarare_attach(void* data, const struct adarare_host* host);

/* After every execution of every stage. */
void afl_custom_adarare_run(void* data, const struct adarare_run* run);

/* A factor above 0 for the entry's chance of being picked. */
double afl_custom_adarare_weight(void* data, const struct adarare_seed* seed);

/* A factor above 0 for the energy of the entry whose turn is starting. */
double afl_custom_adarare_energy(void* data, const struct adarare_seed* seed);

/* Before each input of the havoc and splice stages. */
void afl_custom_adarare_havoc(void* data, struct adarare_havoc* plan);

/* After every CmpLog run, with one record for each site that it reached. */
void afl_custom_adarare_comparisons(void* data, const struct adarare_comparison* sites,
                                    uint32_t count);

/* The current arm, such as "A2" or "A6>A3": at most 15 ASCII characters, without spaces. The text
 * stays valid until the next call of any callback. */
const char* afl_custom_adarare_status(void* data);

/* Since version 2. After each afl_custom_adarare_run: how many executions the library has made by
 * itself since it was last asked. The host adds them to its own total. */
uint64_t afl_custom_adarare_executions(void* data);

#ifdef __cplusplus
}
#endif

#endif
