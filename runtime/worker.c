#include "runtime/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>

#include "runtime/comparisons.h"
#include "runtime/map_scan.h"
#include "runtime/system.h"

// AFL++'s own runtime defines these, the first only in later releases.
extern uint32_t __afl_ijon_enabled __attribute__((weak, visibility("default")));
extern uint8_t* __afl_fuzz_ptr __attribute__((weak, visibility("default")));
extern uint32_t* __afl_fuzz_len __attribute__((weak, visibility("default")));

__attribute__((used, retain)) static const char kMark[] = ADARARE_BATCH_MARK;

// What changes from run to run. It is in a shared mapping, so that a snapshot leaves it alone.
struct Notes {
  bool has_run;
  bool is_armed;  // already, for the next job
  uint64_t began_at;
  uint32_t hit_count;  // lines of the last run's map
  uint32_t start_count;
  // Two lists of lines, each with room for all: those of the last run, and those that were hit
  // before the snapshot. Then the counts of the latter.
  uint32_t lines[];
};

// These are set before any snapshot is taken.
static const volatile struct BatchOrders* orders;
static volatile struct BatchReports* reports;
static struct Notes* notes;
static struct Map map;

static const uint8_t* in_orders(uint32_t offset) { return (const uint8_t*)orders + offset; }
static uint32_t* start_lines(void) { return notes->lines + map.lines; }
static uint8_t* start_counts(void) { return (uint8_t*)(notes->lines + 2 * (size_t)map.lines); }

static void* attach(long id, int flags) {
  const long address = id < 0 ? -EINVAL : SYSCALL(shmat, id, 0, flags);
  return has_failed(address) ? NULL : (void*)address;
}

// A program that the target starts inherits the variables, but not the descriptors. The map is
// attached a second time, because a program may point AFL++ away from it for a while.
const struct BatchOrders* adarare_attach_worker(void) {
  const long id = adarare_number_in_variable(ADARARE_BATCH_VARIABLE);
  if (id < 0 || has_failed(SYSCALL(fcntl, kBatchGoDescriptor, F_GETFD))) {
    return NULL;
  }
  orders = attach(id, SHM_RDONLY);
  reports = orders == NULL ? NULL : attach(orders->reports_id, 0);
  map.counts = attach(adarare_number_in_variable("__AFL_SHM_ID"), 0);
  if (reports == NULL || map.counts == NULL) return NULL;
  SYSCALL(fcntl, kBatchGoDescriptor, F_SETFD, FD_CLOEXEC);
  SYSCALL(fcntl, kBatchDoneDescriptor, F_SETFD, FD_CLOEXEC);
  return (const struct BatchOrders*)orders;
}

static _Noreturn void give_up(enum BatchObstacle obstacle) {
  adarare_report_obstacle(obstacle, 0);
  for (;;) SYSCALL(exit_group, 0);
}

void adarare_start_worker(void) {
  if (&__afl_ijon_enabled != NULL && __afl_ijon_enabled != 0) give_up(kBatchHasIjon);
  map =
      (struct Map){map.counts, in_orders(orders->seen_offset), orders->map_lines, orders->has_avx2};
  const size_t size = sizeof(struct Notes) + (2 * sizeof(uint32_t) + kBatchLineSize) * map.lines;
  const long address =
      SYSCALL(mmap, 0, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (has_failed(address)) give_up(kBatchTooMuchMemory);
  notes = (struct Notes*)address;
  // The hard limit stays, so that a snapshot can make room for its own memory.
  struct rlimit limit;
  if (orders->address_limit != 0 && SYSCALL(prlimit64, 0, RLIMIT_AS, 0, &limit) == 0) {
    limit.rlim_cur = orders->address_limit + size;
    SYSCALL(prlimit64, 0, RLIMIT_AS, &limit, 0);
  }
  reports->is_ready = 1;
}

bool adarare_find_input(struct stat* file) {
  const long folder = orders->input_file[0] == '\0' ? kBatchInputDescriptor : AT_FDCWD;
  return __afl_fuzz_ptr == NULL &&
         SYSCALL(newfstatat, folder, orders->input_file, file, AT_EMPTY_PATH) == 0;
}

// Only this process's end can tell the library if the program has closed the descriptors.
static void use_descriptor(long call, int descriptor) {
  uint64_t count = 1;
  long answer = -EINTR;
  while (answer == -EINTR) answer = adarare_syscall(call, descriptor, (long)&count, 8, 0, 0, 0);
  if (has_failed(answer)) give_up(kBatchLastingCall);
}

static void wait_for_job(void) {
  if (reports->stop == kBatchIsRunning) return;
  if (reports->round == orders->round) use_descriptor(SYS_write, kBatchDoneDescriptor);
  while (reports->round == orders->round) use_descriptor(SYS_read, kBatchGoDescriptor);
  reports->started = reports->finished = orders->first;
  reports->stop = kBatchIsRunning;
  reports->round = orders->round;
  notes->began_at = read_batch_ticks();
}

// The program or afl-fuzz may have replaced the file since the last input.
static bool open_named_file(struct stat* file) {
  struct stat named;
  if (adarare_find_input(&named) && named.st_ino == file->st_ino && named.st_dev == file->st_dev) {
    return true;
  }
  const long opened =
      SYSCALL(openat, AT_FDCWD, orders->input_file, O_WRONLY | O_CREAT | O_NOFOLLOW, 0600);
  SYSCALL(dup3, opened, kBatchInputDescriptor, O_CLOEXEC);
  SYSCALL(close, opened);
  return !has_failed(opened) && SYSCALL(fstat, kBatchInputDescriptor, file) == 0;
}

static bool deliver(const uint8_t* bytes, uint32_t size) {
  if (__afl_fuzz_ptr != NULL) {
    adarare_copy(__afl_fuzz_ptr, bytes, size);
    *__afl_fuzz_len = size;
    return true;
  }
  const bool is_named = orders->input_file[0] != '\0';
  struct stat file;
  if (SYSCALL(fstat, kBatchInputDescriptor, &file) != 0 || (is_named && !open_named_file(&file))) {
    return false;
  }
  // On a disk, to truncate a file costs more than all the rest.
  if (file.st_size > size) SYSCALL(ftruncate, kBatchInputDescriptor, size);
  if (!is_named) SYSCALL(lseek, kBatchInputDescriptor, 0, SEEK_SET);
  return SYSCALL(pwrite64, kBatchInputDescriptor, bytes, size, 0) == size;
}

static void set_arms(const volatile struct BatchJob* job, uint8_t quota_mask) {
  if (&__adarare_comparisons == NULL) return;
  const uint32_t* arms = (const uint32_t*)in_orders(job->arms_offset);
  for (const uint32_t* end = arms + job->arm_count; arms != end; ++arms) {
    __adarare_comparisons.armed[*arms >> 8] = *arms & quota_mask;
  }
}

// Under afl-fuzz, a run of main() counts all edges since the fork, and a loop's only its own.
static void note_edges_so_far(void) {
  notes->hit_count = adarare_list_hit_lines(&map, notes->lines);
  notes->start_count = orders->is_persistent ? 0 : notes->hit_count;
  for (size_t i = 0; i < notes->start_count; ++i) {
    start_lines()[i] = notes->lines[i];
    adarare_copy(start_counts() + i * kBatchLineSize,
                 map.counts + (size_t)notes->lines[i] * kBatchLineSize, kBatchLineSize);
  }
}

void adarare_begin_run(void) {
  if (!notes->has_run) note_edges_so_far();
  notes->has_run = true;
  wait_for_job();
  adarare_clear_lines(&map, notes->lines, notes->hit_count);
  for (size_t i = 0; i < notes->start_count; ++i) {
    adarare_copy(map.counts + (size_t)start_lines()[i] * kBatchLineSize,
                 start_counts() + i * kBatchLineSize, kBatchLineSize);
  }
  const volatile struct BatchJob* job = &orders->jobs[reports->finished % kBatchCapacity];
  if (!deliver(in_orders(job->offset), job->size)) give_up(kBatchCannotDeliver);
  if (!notes->is_armed) set_arms(job, UINT8_MAX);
  reports->started = reports->finished + 1;
}

void adarare_end_run(bool has_crashed) {
  const uint32_t index = reports->finished % kBatchCapacity;
  notes->hit_count = adarare_list_hit_lines(&map, notes->lines);
  const bool has_news = adarare_has_news(&map, notes->lines, notes->hit_count);

  const uint64_t now = read_batch_ticks();
  struct BatchResult result = {.ticks = now - notes->began_at};
  notes->began_at = now;
  if (orders->wants_edge_sets)
    result.edge_set = adarare_hash_edge_set(&map, notes->lines, notes->hit_count);
  if (&__adarare_comparisons != NULL) {
    result.integer_count = __adarare_comparisons.integer_count;
    result.bytes_count = __adarare_comparisons.bytes_count;
  }
  reports->results[index] = result;

  // The next run is to find most of the log free.
  const bool is_log_filling =
      result.integer_count > kIntegerRecords / 4 || result.bytes_count > kBytesRecords / 4;
  if (has_crashed) {
    reports->stop = kBatchStoppedAtCrash;
  } else if (has_news) {
    reports->stop = kBatchStoppedAtNews;
  } else if (is_log_filling || index + 1 >= orders->count) {
    reports->stop = kBatchStoppedPlainly;
  }
  // Jobs that watch thousands of sites share one list, and nothing counts those down.
  const volatile struct BatchJob* job = &orders->jobs[index];
  const volatile struct BatchJob* next = &orders->jobs[(index + 1) % kBatchCapacity];
  notes->is_armed = reports->stop == kBatchIsRunning && next->arm_count == job->arm_count &&
                    next->arms_offset == job->arms_offset;
  if (!notes->is_armed) set_arms(job, 0);
  reports->finished = index + 1;
}

void adarare_report_obstacle(enum BatchObstacle obstacle, long call) {
  reports->call = call;
  reports->obstacle = obstacle;
}
