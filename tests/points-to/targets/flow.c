// Where a store overwrites what was there, and where it must not.

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "probe.h"

// Two callers allocate into one global, and hand it on.
void* current;

CASE void first_caller(void) {
  current = malloc(192);  // site large
  PROBE(current);         // => large small, flow large
  free(current);
}

CASE void second_caller(void) {
  current = malloc(127);  // site small
  PROBE(current);         // => large small, flow small
  free(current);
}

CASE void paths_join(void) {
  int* p = &a;
  if (one) p = &b;
  PROBE(p);  // => a b c, flow a b
  for (int i = 0; i < 2 * one; ++i) {
    PROBE(p);  // => a b c
    p = &c;
    PROBE(p);  // => a b c, flow c
  }
  p = NULL;
  PROBE(p);  // => a b c, flow
}

CASE void a_pointer_with_one_target_overwrites(void) {
  int* x = &a;
  int* y = &a;
  int** p = &x;
  *p = &b;
  p = &y;
  *p = &c;
  PROBE(x);  // => a b c, flow b
  PROBE(y);  // => a b c, flow c
  p = one ? &x : &y;
  *p = &a;
  PROBE(y);  // => a b c, flow a c
}

CASE void set(int** out) { *out = &b; }

CASE void maybe_set(int** out) {
  if (!one) *out = &c;
}

CASE void show(int** in) {
  PROBE(*in);  // => a b c, flow b
}

CASE void callees_overwrite(void) {
  int* slot = &a;
  set(&slot);
  show(&slot);
  maybe_set(&slot);
  PROBE(slot);  // => a b c, flow b c
}

CASE void copies_and_fills_overwrite(void) {
  struct {
    int *first, *second;
  } to = {&a, &a}, from = {&b, &c};
  to = from;
  PROBE(to.second);  // => a c, flow c
  memset(&to, 0, sizeof to);
  PROBE(to.second);  // => a c, flow
}

static int* configured = &a;
static int* constructed = &a;

__attribute__((constructor)) static void construct(void) {
  if (one) constructed = &b;
}

CASE void initialisers_come_first(void) {
  PROBE(configured);   // => a b, flow a
  PROBE(constructed);  // => a b
  configured = &b;
  PROBE(configured);  // => a b, flow b
}

CASE int** new_slot(void) { return malloc(sizeof(int*)); }

CASE void a_heap_site_is_many_objects(void) {
  int** first = new_slot();
  int** second = new_slot();
  *first = &a;
  PROBE(*first);  // => a b, flow a
  *second = &b;
  PROBE(*first);  // => a b
  free(first);
  free(second);
}

CASE void an_index_may_miss(void) {
  int* slots[2] = {&a, &a};
  slots[one] = &b;
  PROBE(slots[0]);  // => a b
}

CASE void a_recursive_slot_is_many_objects(int** outer) {
  int* mine = &a;
  if (outer == NULL) {
    a_recursive_slot_is_many_objects(&mine);
  } else {
    *outer = &b;
    PROBE(mine);  // => a b
  }
  int* unshared = &a;
  unshared = &c;
  PROBE(unshared);  // => a c, flow c
  struct {
    int* field;
  } in_asan_frame = {&a};
  in_asan_frame.field = &c;
  PROBE(in_asan_frame.field);  // => a c, flow c
}

static jmp_buf landing;
static int* volatile jumped;

CASE void jump(void) {
  jumped = &b;
  if (one) longjmp(landing, 1);
  jumped = &a;
}

CASE void setjmp_returns_again(void) {
  jumped = &a;
  if (setjmp(landing) == 0) jump();
  PROBE(jumped);  // => a b
}

static int* compared;

CASE int compare(const void* left, const void* right) {
  PROBE(compared);  // => a b c, flow a b
  compared = &b;
  return 0;
}

CASE void a_callback_runs_any_number_of_times(void) {
  int numbers[3] = {0};
  compared = &a;
  qsort(numbers, 3, sizeof(int), compare);
  PROBE(compared);  // => a b c, flow a b
  compared = &c;
}

static int* raced;
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

CASE void* race(void* argument) {
  pthread_mutex_lock(&gate);
  PROBE(argument);  // => b
  __atomic_store_n(&raced, argument, __ATOMIC_SEQ_CST);
  return NULL;
}

CASE void a_thread_stores_at_any_time(void) {
  pthread_t thread;
  pthread_mutex_lock(&gate);
  pthread_create(&thread, NULL, race, &b);
  raced = &a;
  pthread_mutex_unlock(&gate);
  while (__atomic_load_n(&raced, __ATOMIC_SEQ_CST) == &a) continue;
  PROBE(raced);  // => a b
  pthread_join(thread, NULL);
}

int main(void) {
  first_caller();
  second_caller();
  paths_join();
  a_pointer_with_one_target_overwrites();
  callees_overwrite();
  copies_and_fills_overwrite();
  initialisers_come_first();
  a_heap_site_is_many_objects();
  an_index_may_miss();
  a_recursive_slot_is_many_objects(NULL);
  setjmp_returns_again();
  a_callback_runs_any_number_of_times();
  a_thread_stores_at_any_time();
}
