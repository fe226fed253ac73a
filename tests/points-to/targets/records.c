// Hands heap, stack and global objects to functions that are never inlined: directly, through
// structs, through copies and through function pointers.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((noinline)) static

struct span {
  char* data;
  size_t size;
};

struct record {
  struct span key;
  struct span value;
  struct record* next;
  int (*visit)(const struct span*);
};

struct table {
  int count;
  struct span* chosen;
  struct span rows[12];
};

static char banner[24] = "banner";
static char scratch[64];
char exported[16] = "exported";
static struct record defaults;
static struct span current;
static int checks;

KEPT int sum(const char* data, size_t size) {
  int total = ++checks;
  for (size_t i = 0; i < size; ++i) total += data[i];
  return total;
}

KEPT void fill(char* data, size_t size, int seed) {
  for (size_t i = 0; i < size; ++i) data[i] = (char)(seed + checks++);
}

KEPT void set_span(struct span* span, char* data, size_t size) {
  span->data = data;
  span->size = size;
}

KEPT int whole(const struct span* span) { return sum(span->data, span->size); }

KEPT int half(const struct span* span) { return sum(span->data + 1, span->size / 2); }

KEPT int last(const struct span* span) { return sum(span->data + span->size - 1, 1); }

static int (*const kVisitors[])(const struct span*) = {whole, half, last};

KEPT void copy_record(struct record* to, const struct record* from) {
  memcpy(to, from, sizeof *to);
}

KEPT int visit_all(const struct record* record) {
  int total = 0;
  for (; record != NULL; record = record->next) total += record->visit(&record->key);
  return total;
}

KEPT int on_the_stack(int n) {
  char small[8], large[200];
  struct span first, second;
  fill(small, sizeof small, n);
  fill(large, sizeof large, n);
  set_span(&first, small, sizeof small);
  set_span(&second, large, sizeof large);
  return whole(&first) + half(&second) + sum(large + n, 4) + kVisitors[n % 3](&second);
}

KEPT int on_the_heap(int n) {
  char* text = malloc(16 + n);
  struct record* record = calloc(1, sizeof *record);
  if (text == NULL || record == NULL) abort();
  fill(text, 16 + n, n);
  record->key = (struct span){text, 16};
  record->value = (struct span){banner, 6};
  record->visit = n > 2 ? half : whole;
  record->next = &defaults;
  int total = visit_all(record);
  total += sum(record->value.data, record->value.size);
  total += last(&record->key);
  free(record);
  free(text);
  return total;
}

KEPT int through_a_copy(int n) {
  char own[32];
  fill(own, sizeof own, n);
  struct record original = {{own, sizeof own}, {scratch, 8}, NULL, last}, copy;
  copy_record(&copy, &original);
  int total = visit_all(&copy);
  total += sum(copy.key.data, copy.key.size);
  total += sum(copy.value.data, copy.value.size);
  copy_record(&original, &defaults);
  return total + whole(&original.value);
}

KEPT int pick_row(struct table* table, int n) {
  table->chosen = &table->rows[n % table->count];
  return whole(table->chosen);
}

KEPT int through_a_table(int n) {
  char cell[16];
  struct table table = {.count = 2 + n % 10}, saved;
  fill(cell, sizeof cell, n);
  for (int i = 0; i < table.count; ++i) {
    table.rows[i] = (struct span){i & 1 ? cell : exported, 8};
  }
  int total = pick_row(&table, n);
  memcpy(&saved, &table, sizeof saved);
  total += pick_row(&saved, n + 1);
  total += sum(saved.rows[n % 2].data, 2);
  return total + half(saved.chosen);
}

KEPT int use_current(void) { return sum(current.data, current.size); }

KEPT int overwritten(int n) {
  char* first = malloc(8 + n);
  char* second = malloc(24 + n);
  if (first == NULL || second == NULL) abort();
  fill(first, 8, n);
  fill(second, 24, n);
  current = (struct span){first, 8};
  int total = whole(&current);
  total += sum(current.data, 4);
  current = (struct span){second, 24};
  total += use_current();
  total += half(&current);
  total += sum(current.data, 5);
  free(first);
  free(second);
  return total;
}

KEPT int of_variable_size(int n) {
  char line[n + 4];
  fill(line, sizeof line, n);
  return sum(line, sizeof line) + sum(n > 1 ? "literal" : line, 3) + 1;
}

int main(int argc, char** argv) {
  fill(scratch, sizeof scratch, argc);
  defaults = (struct record){{banner, 6}, {exported, 8}, NULL, kVisitors[argc % 3]};
  int total = sum(argv[0], strlen(argv[0]));
  total += visit_all(&defaults);
  total += on_the_stack(argc);
  total += on_the_heap(argc);
  total += through_a_copy(argc);
  total += through_a_table(argc);
  total += overwritten(argc);
  total += of_variable_size(argc);
  printf("%d\n", total);
}
