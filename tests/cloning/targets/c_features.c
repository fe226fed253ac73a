// Each feature is called from two sites with different objects, and prints what would go wrong if
// its function were copied carelessly. c_features_native.c is linked in as machine code.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#define KEPT __attribute__((noinline))

static int left = 3, right = 4;

KEPT static int own_address(int* x, void* seen) { return *x + (seen == (void*)own_address); }

KEPT static int static_local(int* x) {
  static int total;
  return total += *x;
}

KEPT static int variadic(int* count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int sum = 0;
  for (int i = 0; i < *count; ++i) sum += (int)va_arg(arguments, double);
  va_end(arguments);
  return sum;
}

struct big {
  int values[32];
};
KEPT static struct big by_value(struct big copy, int* x) {
  copy.values[*x] += *x;
  return copy;
}

KEPT static void jump(jmp_buf target, int* x) { longjmp(target, *x); }
KEPT static int set_jump(int* x) {
  jmp_buf target;
  if (setjmp(target) == 0) jump(target, x);
  return *x;
}

KEPT static int computed_goto(int* x) {
  static void* const labels[] = {&&even, &&odd};
  goto* labels[*x & 1];
even:
  return puts("even");
odd:
  return printf("odd %d\n", *x);
}

// Deep enough to overflow the stack if a call stopped being a tail call.
KEPT static int tail_b(int* x, int n);
KEPT static int tail_a(int* x, int n) {
  if (n == 0) return *x;
  __attribute__((musttail)) return tail_b(x, n - 1);
}
KEPT static int tail_b(int* x, int n) {
  if (n == 0) return -*x;
  __attribute__((musttail)) return tail_a(x, n - 1);
}

KEPT static int plain_assembly(int* x) {
  int value = *x;
  __asm__ volatile("nop" : "+r"(value));
  return value;
}

KEPT static int labelled_assembly(int* x) {
  __asm__ volatile("a_unique_label: nop");
  return *x;
}

extern const char __start_measured[], __stop_measured[];
KEPT __attribute__((section("measured"))) static int in_section(int* x) { return *x + 1; }

KEPT __attribute__((weak)) int overridden(int* x) { return -*x; }
KEPT __attribute__((weak)) int not_overridden(int* x) { return *x * 2; }
KEPT int wrapped(int* x) { return *x * 3; }
KEPT int called_natively(int* x) { return *x * 5; }
int call_natively(int* x);

KEPT int aliased(int* x) { return *x * 7; }
int alias(int* x) __attribute__((alias("aliased")));

static int constructed;
KEPT static void count_up(int* x) { constructed += printf("%d\n", *x); }
__attribute__((constructor)) KEPT static void construct(void) { count_up(&left); }
__attribute__((destructor)) KEPT static void destroy(void) { printf("%d\n", constructed); }

#define SHOW(call) printf(#call " = %d\n", call)
#define BOTH(function) SHOW(function(&left)), SHOW(function(&right))

int main(int argc, char** argv) {
  left += argc - 1, right += argc - 1;
  void* volatile address = own_address;
  SHOW(own_address(&left, address)), SHOW(own_address(&right, address));
  BOTH(static_local);
  SHOW(variadic(&left, 1.0, 2.0, 3.0)), SHOW(variadic(&right, 4.0, 5.0, 6.0, 7.0));
  struct big big = {{0}};
  SHOW(by_value(big, &left).values[3]), SHOW(by_value(big, &right).values[3]);
  BOTH(set_jump);
  BOTH(computed_goto);
  SHOW(tail_a(&left, 2000000)), SHOW(tail_b(&right, 2000001));
  BOTH(plain_assembly);
  BOTH(labelled_assembly);
  BOTH(in_section);
  SHOW(__stop_measured - __start_measured > 0);
  BOTH(overridden);
  BOTH(not_overridden);
  BOTH(wrapped);
  BOTH(called_natively), BOTH(call_natively);
  BOTH(alias), BOTH(aliased);
  int (*volatile through_alias)(int*) = alias;
  SHOW(through_alias == aliased);
  count_up(&right);
  construct(), construct();
  return 0;
}
