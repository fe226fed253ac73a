// Arguments, results, indirect calls and the C library.

#define _GNU_SOURCE
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probe.h"

struct pair {
  int *first, *second;
};

struct triple {
  int *first, *second, *third;
};

CASE int* identity(int* pointer) { return pointer; }

CASE void callers_share_a_callee(void) {
  identity(&a);
  PROBE(identity(&b));  // => a b
}

CASE struct pair swapped(struct pair pair) { return (struct pair){pair.second, pair.first}; }

CASE struct triple changed(struct triple own) {
  own.first = &c;
  PROBE(&own);  // => own
  return own;
}

CASE void structs_pass_by_value(void) {
  PROBE(swapped((struct pair){&a, &b}).first);  // => b
  struct triple mine = {&a, &b, &b};
  struct triple result = changed(mine);
  PROBE(mine.first);    // => a
  PROBE(result.first);  // => a c, flow c
}

CASE int* last_of(int count, va_list original) {
  va_list arguments;
  va_copy(arguments, original);
  int* last = NULL;
  while (count-- > 0) last = va_arg(arguments, int*);
  va_end(arguments);
  return last;
}

CASE int* last(int* fixed, int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int* found = last_of(count, arguments);
  va_end(arguments);
  PROBE(fixed);  // => c
  return found;
}

CASE int* third_in_struct(int unused, ...) {
  va_list arguments;
  va_start(arguments, unused);
  struct triple triple = va_arg(arguments, struct triple);
  va_end(arguments);
  return triple.third;
}

CASE void arguments_may_be_variadic(void) {
  PROBE(last(&c, 8, &a, &a, &a, &a, &a, &a, &a, &b));    // => a b
  PROBE(third_in_struct(0, (struct triple){0, 0, &c}));  // => c
}

CASE int* get_a(int line) { return &a; }
CASE int* get_b(int line) { return &b; }
CASE int* get_c(int line) { return &c; }
CASE int* needs_more(int line, int* more) { return more; }

static const struct operations {
  int* (*open)(int);
  int* (*close)(int);
} kOperations[] = {{get_a, get_c}, {get_b, get_c}};

CASE void indirect_calls_resolve(void) {
  int* opened = kOperations[one].open(LINE);  // => get_a get_b
  PROBE(opened);                              // => a b
  kOperations[one].close(LINE);               // => get_c

  void* any = one ? (void*)get_c : (void*)needs_more;
  ((int* (*)(int))any)(LINE);  // => get_c

  int* (*chosen)(int) = get_a;
  chosen(LINE);  // => get_a get_b, flow get_a
  chosen = get_b;
  PROBE(chosen(0));  // => a b, flow b
}

CASE void an_allocator_may_be_called_indirectly(void) {
  void* (*volatile allocate)(size_t) = malloc;
  void* first = allocate(8);   // site first
  void* second = allocate(8);  // site second
  PROBE(first);                // => first
  PROBE(second);               // => second
  free(first);
  free(second);
}

CASE void strings_lead_into_their_arguments(void) {
  char text[] = "12,34";
  char buffer[8];
  char* end = NULL;
  char* state = NULL;
  strtol(text, &end, 10);
  PROBE(end);                            // => text
  PROBE(strchr(text, ',' * one));        // => text
  PROBE(strcpy(buffer, text));           // => buffer
  PROBE(strtok_r(buffer, ",", &state));  // => buffer
  PROBE(strtok_r(NULL, ",", &state));    // => buffer
  PROBE(getenv("PATH"));                 // => getenv
  PROBE(stdout);                         // => stdout

  char* copy = strdup(text);  // site copy
  PROBE(copy);                // => copy
  free(copy);
  void* aligned = NULL;
  if (posix_memalign(&aligned, 64, 64) != 0) abort();  // site aligned
  PROBE(aligned);                                      // => aligned
  free(aligned);
}

CASE int by_first(const void* left, const void* right) {
  PROBE(left);                                // => pairs
  PROBE(((const struct pair*)right)->first);  // => a b
  return 1;
}

CASE void qsort_calls_back_and_permutes(void) {
  struct pair pairs[] = {{&a, &c}, {&b, &c}};
  qsort(pairs, 2, sizeof *pairs, by_first);
  PROBE(pairs[0].first);   // => a b
  PROBE(pairs[0].second);  // => c
}

static int key;
static int* seen_by_callback;

CASE int compare_keys(const void* left, const void* right) { return 0; }

CASE void visit_key(const void* node, VISIT order, int depth) {
  PROBE(*(int* const*)node);  // => key outside ...
  seen_by_callback = &b;
}

CASE void forget_key(void* pointer) {}

CASE void an_unknown_function_may_keep_and_call_anything(void) {
  void* tree = NULL;
  tsearch(&key, &tree, compare_keys);
  seen_by_callback = &a;
  PROBE(seen_by_callback);  // => a b, flow a
  twalk(tree, visit_key);
  PROBE(seen_by_callback);  // => a b
  tdestroy(tree, forget_key);
}

int main(int argc, char** argv) {
  PROBE(argv[0]);  // => arguments
  callers_share_a_callee();
  structs_pass_by_value();
  arguments_may_be_variadic();
  indirect_calls_resolve();
  an_allocator_may_be_called_indirectly();
  strings_lead_into_their_arguments();
  qsort_calls_back_and_permutes();
  an_unknown_function_may_keep_and_call_anything();
}
