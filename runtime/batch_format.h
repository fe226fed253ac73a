// The memory through which the library hands a program many inputs at once. docs/batches.md
// describes it. The library includes this too, so it is both C and C++.
#pragma once

#include <stdint.h>

// In every program that speaks this version. Within a version, nothing in this file changes.
#define ADARARE_BATCH_MARK "##SIG_ADARARE_BATCH_2##"
// Holds the id of the segment with the orders. The library sets it for its own copy of the target.
#define ADARARE_BATCH_VARIABLE "ADARARE_INTERNAL_BATCH"
// Holds afl-fuzz's process id. A program that afl-fuzz started is then killed when that ends.
#define ADARARE_TETHER_VARIABLE "ADARARE_INTERNAL_TETHER"

enum {
  kBatchCapacity = 256,
  // The input's file. Standard input is a copy of it, if the program reads that.
  kBatchInputDescriptor = 195,
  // Two eventfds, beside the fork server's own pair. Either may wake its reader for nothing.
  kBatchGoDescriptor = 196,
  kBatchDoneDescriptor = 197,
  // The unit in which a map is scanned.
  kBatchLineSize = 64,
};

// Offsets count from the start of the orders.
struct BatchJob {
  uint32_t offset;
  uint32_t size;
  uint32_t arms_offset;  // of the comparisons to record, each as site << 8 | quota
  uint32_t arm_count;
};

// The program can only read these. They are followed by the inputs, the arms and `seen`.
struct BatchOrders {
  int32_t reports_id;       // of the segment with the reports
  uint32_t is_persistent;   // the program has a loop of its own; otherwise main() is run again
  uint32_t skips_prologue;  // main() is run again only from where it first looks at its input
  uint32_t has_avx2;
  uint32_t wants_edge_sets;
  uint32_t map_lines;
  uint32_t seen_offset;    // for each entry of the map, a bit for each bucket that is not news
  int32_t crash_status;    // an exit status that stands for a crash, or -1
  uint64_t address_limit;  // in bytes, or 0
  char input_file[4096];   // where each input goes; empty for standard input
  uint32_t round;          // rises each time that the program is to go on
  uint32_t first, count;   // of this round: it runs jobs[first] to jobs[count - 1]
  struct BatchJob jobs[kBatchCapacity];
};

struct BatchResult {
  uint64_t ticks;     // of the CPU's counter, so they only compare one run with another
  uint64_t edge_set;  // if wanted: the sum of hash_hit_line() over the lines that were hit
  // The counts of the comparison log after the run.
  uint32_t integer_count;
  uint32_t bytes_count;
};

// Why a round ended. The map is left as the last run made it.
enum BatchStop {
  kBatchIsRunning,
  kBatchStoppedPlainly,  // all jobs are done, or the comparison log is filling
  kBatchStoppedAtNews,
  kBatchStoppedAtCrash,  // by crash_status. A signal is the fork server's to report
};

// Why this process cannot go on.
enum BatchObstacle {
  kBatchNoObstacle,
  // These are for good.
  kBatchMakesTasks,     // threads or processes, or it runs another program
  kBatchTooMuchMemory,  // to keep track of, as with a sanitizer's shadow
  kBatchLacksSystem,    // no seccomp, /proc or close_range
  kBatchCannotDeliver,  // the input's file cannot be written
  kBatchHasIjon,        // whose feedback is no hit count, and which only afl-fuzz can judge
  // After this one a new process can go on.
  kBatchLastingCall,  // the run made a system call that cannot be undone
};

struct BatchReports {
  uint32_t is_ready;  // this process has reached its loop, or main()
  uint32_t round;     // the last that it took up
  uint32_t started;   // how many jobs have started, and how many have a result
  uint32_t finished;
  uint32_t stop;      // a BatchStop
  uint32_t obstacle;  // a BatchObstacle
  uint32_t call;      // the number of the system call, for kBatchLastingCall
  struct BatchResult results[kBatchCapacity];
};

// Bit i of `hits` is set if entry i of that line of the map was hit.
static inline uint64_t hash_hit_line(uint32_t line, uint64_t hits) {
  const __uint128_t product =
      (__uint128_t)(hits ^ 0x9e3779b97f4a7c15) * ((2 * (uint64_t)line + 1) * 0xbf58476d1ce4e5b9);
  return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

// The CPU's own counter. Its rate is steady, but unknown.
static inline uint64_t read_batch_ticks(void) {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#endif
}
