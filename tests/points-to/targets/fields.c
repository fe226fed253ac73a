// Fields, arrays, copies, initialisers and integers.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "probe.h"

struct pair {
  int* first;
  int* second;
};

struct table {
  int* before;
  int* rows[4];
  char text[24];
  int* after;
};

CASE void fields_stay_apart(void) {
  struct pair local = {&a, &b};
  struct pair* heap = malloc(sizeof *heap);  // site pair
  heap->first = &b;
  heap->second = &c;
  PROBE(local.first);    // => a
  PROBE(local.second);   // => b
  PROBE(heap->first);    // => b
  PROBE(heap->second);   // => c
  PROBE(&heap->second);  // => pair
  PROBE(&local);         // => local
  PROBE(NULL);           // =>
  free(heap);
}

CASE void an_index_stays_in_its_array(void) {
  struct table table;
  table.before = &a;
  table.after = &b;
  table.rows[one] = &c;
  for (char* cursor = table.text; cursor < table.text + 23; ++cursor) *cursor = 'x';
  PROBE(table.before);     // => a
  PROBE(table.after);      // => b
  PROBE(table.rows[1]);    // => c
  PROBE(table.rows[one]);  // => c
}

CASE void a_walk_keeps_the_fields_of_elements(void) {
  struct pair* pairs = calloc(one + 99, sizeof *pairs);
  for (struct pair* p = pairs; p < pairs + one + 99; ++p) {
    p->first = &a;
    p->second = &b;
  }
  PROBE(pairs[70].first);    // => a
  PROBE(pairs[one].second);  // => b
  free(pairs);
}

CASE void rows_run_on(void) {
  int* grid[2][2] = {{&a, &a}, {&b, &b}};
  int** flat = &grid[0][0];
  PROBE(flat[one + 2]);  // => a b
}

CASE struct pair* container_of_second(int** second) {
  return (struct pair*)((char*)second - sizeof(int*));
}

CASE void a_field_leads_back_to_its_container(void) {
  struct pair outer = {&a, &b};
  PROBE(container_of_second(&outer.second)->first);  // => a
}

CASE void copies_keep_fields(void) {
  struct pair from = {&a, &b};
  struct pair assigned = from;
  struct pair copied;
  memcpy(&copied, &from, one * sizeof from);
  struct pair shifted = {0};
  memmove(&shifted.second, &from.first, sizeof(int*));
  PROBE(assigned.second);  // => b
  PROBE(copied.first);     // => a
  PROBE(copied.second);    // => b
  PROBE(shifted.first);    // =>
  PROBE(shifted.second);   // => a

  struct pair* small = malloc(sizeof from);
  *small = from;
  struct pair* large = realloc(small, 2 * sizeof from);  // site grown
  PROBE(large);                                          // => grown
  PROBE(large->second);                                  // => b
  free(large);
}

CASE void a_copy_may_start_between_words(void) {
  struct mixed {
    int skipped, number;
    int* pointer;
  } from = {0, 0, &a}, to;
  memcpy(&to.number, &from.number, sizeof from - sizeof(int));
  PROBE(to.pointer);  // => a
}

CASE void packed_fields_are_copied(void) {
  struct __attribute__((packed)) tagged {
    char tag;
    int* pointer;
  } from = {0, &c}, to;
  to = from;
  PROBE(to.pointer);  // => c
}

static struct node {
  struct node* next;
  struct pair values[2];
} tail = {0, {{&a, &b}, {&c, &b}}}, head = {&tail};

CASE void globals_start_with_their_initialisers(void) {
  PROBE(head.next);                      // => tail
  PROBE(head.next->values[1].first);     // => c
  PROBE(head.next->values[one].second);  // => b
}

CASE uintptr_t tag(int* pointer) { return (uintptr_t)pointer | 1; }

CASE void integers_carry_pointers(void) {
  struct pair pair = {&a, &b};
  uintptr_t address = (uintptr_t)&pair + sizeof(int*);
  PROBE(*(int**)address);          // => b
  PROBE(tag(&c) & ~(uintptr_t)1);  // => c
  uintptr_t hidden = (uintptr_t)&a ^ (0x5555 * (uintptr_t)one);
  PROBE(hidden ^ 0x5555);  // => a

  union {
    double number;
    int* pointer;
  } boxed = {.pointer = &b}, other;
  other.number = boxed.number;
  PROBE(other.pointer);  // => b

  int* shared = &a;
  PROBE(__atomic_exchange_n(&shared, &c, __ATOMIC_SEQ_CST));  // => a c, flow a
  PROBE(shared);                                              // => a c
}

CASE void the_stack_may_grow(void) {
  int* sized[one + 1];
  sized[one] = &b;
  PROBE(sized[1]);  // => b
}

int main(void) {
  fields_stay_apart();
  an_index_stays_in_its_array();
  a_walk_keeps_the_fields_of_elements();
  rows_run_on();
  a_field_leads_back_to_its_container();
  copies_keep_fields();
  a_copy_may_start_between_words();
  packed_fields_are_copied();
  globals_start_with_their_initialisers();
  integers_carry_pointers();
  the_stack_may_grow();
}
