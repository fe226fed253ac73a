// Runs the rest of a program again and again in one process. snapshot.c says how, and each other
// file here keeps one kind of state.
#pragma once

#include <sys/stat.h>

#include "runtime/batch_format.h"

struct RunEnd {
  int exit_status;              // as a parent would see it: 0 to 255
  enum BatchObstacle obstacle;  // with any, the process ends as soon as it has been told
  long call;                    // the number of the system call, for kBatchLastingCall
};

// These may make system calls only through adarare_syscall(), and such calls are neither watched
// nor undone.
struct RunHooks {
  // Before each run, when the process is as it was at the snapshot.
  void (*on_start)(void);
  // After each run that ends without a signal: after the program's exit handlers, and before
  // anything is restored. For kBatchMakesTasks the run was cut short at that call.
  void (*on_end)(const struct RunEnd* end);
  // No snapshot can be taken, and the process is about to end.
  void (*on_refusal)(enum BatchObstacle obstacle);
};

// Takes a snapshot, and goes back to it whenever the program exits. Only shared mappings and files
// keep what was written to them. With the file of the `input`, the snapshot waits for the end of
// the program's prologue (prologue.h). With null it is taken here.
void adarare_take_snapshot(const struct RunHooks* hooks, const struct stat* input);
