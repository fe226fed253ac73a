// Runs the rest of a program again and again in one process.
#pragma once

#include "runtime/batch_format.h"

struct RunEnd {
  int exit_status;              // as a parent would see it: 0 to 255
  enum BatchObstacle obstacle;  // with any, the process ends as soon as it has been told
  long call;                    // the number of the system call, or 0 if memory was the obstacle
};

// Told of each run that ends without a signal, after the program's exit handlers and before
// anything is restored. For kBatchMakesTasks the run was cut short at that call. It may make system
// calls only through adarare_syscall().
typedef void RunEndHandler(const struct RunEnd* end);

// Returns kBatchNoObstacle, and then returns again, like setjmp(), each time that the program has
// exited and been put back as it was. Only shared mappings and files keep what was written to them.
// Calls through adarare_syscall() are neither watched nor undone. Any other result means that no
// snapshot was taken, and that the process should end. The caller must be a fresh fork.
enum BatchObstacle adarare_take_snapshot(RunEndHandler* on_end);
