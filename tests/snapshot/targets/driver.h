// Stands in for the fork server and the worker.
//
// With RUNS in the environment, the program forks, and the child takes a snapshot and makes that
// many runs. The parent then prints what happened to standard error, as JSON. The snapshot is taken
// before main(), or with DEFERRED when the program calls start_runs().
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

void start_runs(void);

// Counts from 0.
long run_number(void);

void overflow_stack(void);

#ifdef __cplusplus
}
#endif

#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))

// A case shows the state that it finds, and then leaves it changed.
struct Case {
  const char* name;
  void (*run)(void);
};

#define CASE(name) \
  { #name, name }

// The list ends with a null name.
static inline int run_case(const struct Case* cases, const char* name) {
  while (strcmp(cases->name, name) != 0) {
    if (!(++cases)->name) abort();
  }
  cases->run();
  return 0;
}
