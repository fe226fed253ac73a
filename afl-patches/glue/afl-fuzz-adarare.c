/* The hooks: the only part of the glue that reads AFL++'s state. */
#include "adarare_afl.h"
#include "adarare_library.h"
#include "adarare_operands.h"
#include "adarare_steps.h"
#include "cmplog.h"

static struct adarare_host host;
static struct adarare_library library;
static struct adarare_steps havoc;
static double energy = 1;
static bool replaying;
static bool library_has_executed;

/* The library may ask for the totals in afl_custom_deinit, when the queue is already freed. */
static bool stopped;
static struct adarare_totals final_totals;

static void read_totals(void* context, struct adarare_totals* totals) {
  if (stopped) {
    *totals = final_totals;
    return;
  }
  const afl_state_t* afl = context;
  *totals = (struct adarare_totals){.queued = afl->queued_items,
                                    .havoc_execs = havoc.inputs,
                                    .havoc_steps = havoc.steps,
                                    .token_steps = havoc.token_steps};
  for (u32 at = 0; at < afl->queued_items; ++at) {
    const struct queue_entry* entry = afl->queue_buf[at];
    totals->active += !entry->disabled;
    totals->favored += !entry->disabled && entry->favored;
  }
}

static void reweigh_queue(void* context) { ((afl_state_t*)context)->reinit_table = 1; }

static void offer_to(const struct custom_mutator* mutator) {
  char error[160];
  if (!adarare_offer(&library, mutator->dh, mutator->data, &host, error, sizeof error)) {
    FATAL("%s %s. Use the library and the patches of one AdaRare release.", mutator->name, error);
  }
}

/* afl-fuzz copies a post-processed input into these two by turns, while its custom mutator stage
 * holds a pointer to one of them. At their full size they never move. */
static void pin_output_buffers(afl_state_t* afl) {
  const size_t size = MAX(afl->max_length, (u32)MAX_FILE);
  if (!afl_realloc((void**)&afl->out_buf, size) ||
      !afl_realloc((void**)&afl->out_scratch_buf, size)) {
    PFATAL("alloc");
  }
}

void adarare_start(afl_state_t* afl) {
  if (!afl->custom_mutators_count) return;
  host = (struct adarare_host){.version = ADARARE_HOOKS_VERSION,
                               .context = afl,
                               .read_totals = read_totals,
                               .reweigh_queue = reweigh_queue};
  LIST_FOREACH(&afl->custom_mutator_list, struct custom_mutator, { offer_to(el); });
  if (!library.attached) return;
  pin_output_buffers(afl);
  OKF("AdaRare's hooks are attached.");
}

void adarare_stop(afl_state_t* afl) {
  read_totals(afl, &final_totals);
  stopped = true;
  library.attached = false;
}

void adarare_check_cmplog_binary(afl_state_t* afl) {
  if (!library.attached) {
    check_binary(afl, afl->cmplog_binary);
    return;
  }
  u8* target = afl->fsrv.target_path;
  afl->fsrv.target_path = NULL; /* or the check would free it */
  check_binary(afl, afl->cmplog_binary);
  ck_free(afl->fsrv.target_path);
  afl->fsrv.target_path = target;
}

static struct adarare_seed describe(const afl_state_t* afl, const struct queue_entry* entry) {
  return (struct adarare_seed){.file = (const char*)entry->fname,
                               .flags = (entry->favored ? ADARARE_SEED_FAVORED : 0) |
                                        (entry->was_fuzzed ? ADARARE_SEED_FUZZED : 0) |
                                        (afl->old_seed_selection ? ADARARE_SEED_IN_ORDER : 0)};
}

/* The alias table relies on the sum of the chances, so that is kept. */
void adarare_weigh_queue(afl_state_t* afl, double* chances) {
  if (!library.attached) return;
  double before = 0;
  double after = 0;
  for (u32 at = 0; at < afl->queued_items; ++at) {
    if (afl->queue_buf[at]->disabled) continue;
    const struct adarare_seed seed = describe(afl, afl->queue_buf[at]);
    before += chances[at];
    chances[at] *= adarare_ask_weight(&library, &seed);
    after += chances[at];
  }
  if (!(after > 0)) return;
  for (u32 at = 0; at < afl->queued_items; ++at) chances[at] *= before / after;
}

void adarare_begin_turn(afl_state_t* afl) {
  if (!library.attached) return;
  const struct adarare_seed seed = describe(afl, afl->queue_cur);
  energy = adarare_ask_energy(&library, &seed);
}

/* An IJON input is no queue entry, and has no turn of its own. */
u32 adarare_scale_stage(afl_state_t* afl, u32 length) {
  return library.attached && !afl->is_doing_ijon ? adarare_scale_length(length, energy) : length;
}

u32 adarare_plan_input(u32 steps) {
  if (!library.attached) return steps;
  const struct adarare_havoc plan = adarare_ask_plan(&library, steps);
  adarare_begin_input(&havoc, plan);
  return plan.steps;
}

static uint32_t random_below(void* afl, uint32_t limit) { return rand_below(afl, limit); }

u32 adarare_steer_operator(afl_state_t* afl, const u32* table, u32 table_size, u32 index, u32 step,
                           struct adarare_token_operators tokens) {
  if (!library.attached) return table[index];
  const struct adarare_operators operators = {
      .table = table,
      .table_size = table_size,
      .given = {afl->extras_cnt, tokens.overwrite_given, tokens.insert_given},
      .learnt = {afl->a_extras_cnt, tokens.overwrite_learnt, tokens.insert_learnt},
      .random_below = random_below,
      .random = afl};
  return adarare_choose_operator(&havoc, &operators, step, table[index]);
}

/* How many of a site's `capacity` slots are filled. The count of hits is six bits wide, so a site
 * whose header was written but shows no hits has wrapped around. */
static u32 logged_hits(struct cmp_header header, u32 capacity) {
  if (header.hits == 0) return header.shape || header.type || header.attribute ? capacity : 0;
  return header.hits < capacity ? header.hits : capacity;
}

/* The top bit of a logged length marks text. */
static u32 logged_length(u8 length, u32 capacity) { return MIN(length & 0x7fu, capacity); }

static bool measure_site(const struct cmp_map* map, struct adarare_comparison* site) {
  const struct cmp_header header = map->headers[site->site];
  const bool of_integers = header.type == CMP_TYPE_INS;
  const u32 hits = logged_hits(header, of_integers ? CMP_MAP_H : CMP_MAP_RTN_H);
  for (u32 hit = 0; hit < hits; ++hit) {
    if (of_integers) {
      const struct cmp_operands* pair = &map->log[site->site][hit];
      adarare_measure_integers(site, (struct adarare_integer){pair->v0, pair->v0_128},
                               (struct adarare_integer){pair->v1, pair->v1_128},
                               SHAPE_BYTES(header.shape));
    } else {
      const struct cmpfn_operands* pair = (const struct cmpfn_operands*)map->log[site->site] + hit;
      adarare_measure_bytes(site, pair->v0, logged_length(pair->v0_len, sizeof pair->v0), pair->v1,
                            logged_length(pair->v1_len, sizeof pair->v1));
    }
  }
  return hits > 0;
}

static void report_comparisons(const struct cmp_map* map) {
  static struct adarare_comparison sites[CMP_MAP_W];
  u32 count = 0;
  for (u32 site = 0; site < CMP_MAP_W; ++site) {
    sites[count] = adarare_unreached_site(site);
    count += measure_site(map, &sites[count]);
  }
  library.comparisons(library.data, sites, count);
}

fsrv_run_result_t adarare_replay(afl_state_t* afl, afl_forkserver_t* server, u32 timeout) {
  replaying = true;
  const fsrv_run_result_t result = fuzz_run_target(afl, server, timeout);
  replaying = false;
  return result;
}

/* afl-fuzz redraws its screen and checks -V and -E once in `stats_update_freq` of its own runs, and
 * derives that number from the total speed, which may now be a million times its own. So it is made
 * to check after every run, which costs it one reading of the clock. */
static void count_library_executions(afl_state_t* afl) {
  const uint64_t executions = adarare_ask_executions(&library);
  afl->fsrv.total_execs += executions;
  if (executions > 0) library_has_executed = true;
  if (library_has_executed) afl->stats_update_freq = 1;
}

/* While an import is being judged, the sanitizer builds (SAND) run it too. */
void adarare_report_run(afl_state_t* afl, afl_forkserver_t* server, fsrv_run_result_t result) {
  if (!library.attached) return;
  const bool of_target = server == &afl->fsrv;
  const struct adarare_run run = {
      .map = of_target ? server->trace_bits : NULL,
      .map_size = of_target ? server->map_size : 0,
      .flags = (result == FSRV_RUN_TMOUT ? ADARARE_RUN_TIMED_OUT : 0) |
               (result == FSRV_RUN_CRASH ? ADARARE_RUN_CRASHED : 0) |
               (replaying || afl->syncing_party ? ADARARE_RUN_REPLAY : 0)};
  library.run(library.data, &run);
  count_library_executions(afl);
  if (server == &afl->cmplog_fsrv) report_comparisons(afl->shm.cmp_map);
}

void adarare_write_stats(FILE* file) {
  if (library.attached)
    fprintf(file, "%-18s: %s\n", "adarare_arm", adarare_ask_status(&library).text);
}

/* The padding erases a longer name. */
void adarare_show_status(void) {
  if (library.attached) SAYF(cGRA " arm: " cPIN "%-15s" cRST, adarare_ask_status(&library).text);
}
