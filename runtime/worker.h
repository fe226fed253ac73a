// The runtime is what the wrapper links into every program. It is not instrumented, and does
// nothing unless the library asks. comparisons.c records operands for the solver, and relay.c
// passes a sanitizer's find on to afl-fuzz. The rest runs batches:
//
// The library starts its own copy of the program, under AFL++'s fork server, and has that fork
// once. hooks.c makes the child a worker when it reaches __AFL_LOOP or main(). The worker takes job
// after job from shared memory (batch_format.h), tests each run's map for news (map_scan.h), and
// wakes the library only at the end or at news. For main(), snapshot/ puts the process back between
// runs.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#include "runtime/batch_format.h"

// Null unless this is the library's copy.
const struct BatchOrders* adarare_attach_worker(void);

// Once in each process.
void adarare_start_worker(void);
// Returns false if the input comes through memory, or its file is not there yet.
bool adarare_find_input(struct stat* file);

// Waits for a job if there is none, and puts its input where the program will look for it.
void adarare_begin_run(void);
void adarare_end_run(bool has_crashed);

// For a worker that is about to end. The library starts another if the obstacle allows.
void adarare_report_obstacle(enum BatchObstacle obstacle, long call);
