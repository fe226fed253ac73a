// Call graphs whose clones can be worked out by hand. Built without optimisation, so that the calls
// are those written here.
#include <stdio.h>

static int a, b, c, d;

// Four sites: {a, b}, {a}, {a, c, d} and {a}.
static int mix(int* x, int* y, int* z) { return x && y && z ? *x + *y + *z : 0; }
static int mix_ab(void) { return mix(&a, &b, 0); }
static int mix_a(void) { return mix(&a, 0, 0); }
static int mix_acd(void) { return mix(&a, &c, &d); }
static int mix_aa(void) { return mix(&a, &a, 0); }

// Three levels. The two middle functions hand `leaf` different objects.
static int leaf(int* x) { return *x > 2 ? puts("big") : 0; }
static int middle(int* x) { return *x ? leaf(&c) : 1; }
static int other_middle(void) { return leaf(&d); }
static int upper_a(void) { return middle(&a); }
static int upper_b(void) { return middle(&b); }

// A cycle with two callers.
static int odd(int* x, int n);
static int even(int* x, int n) { return n == 0 ? *x : odd(x, n - 1); }
static int odd(int* x, int n) { return n == 0 ? -*x : even(x, n - 1); }
static int cycle_a(int n) { return even(&a, n); }
static int cycle_b(int n) { return even(&b, n + 1); }

// No pointers, so nothing tells its callers apart.
static int number(int n) { return n > 3 ? putchar('n') : 0; }

// Two indirect calls, with two targets and with three.
static int first(int* x) { return *x ? puts("first") : 1; }
static int second(int* x) { return *x ? puts("second") : 2; }
static int third(int* x) { return *x ? puts("third") : 3; }
static int (*pair[])(int*) = {first, second};
static int (*triple[])(int*) = {first, second, third};
static int by_pair(int n) { return pair[n % 2](&a); }
static int by_triple(int n) { return triple[n % 3](&b); }

int main(void) {
  const int n = getchar() & 7;
  a = n, b = n + 1, c = n + 2, d = n + 3;
  int sum = mix_ab() + mix_a() + mix_acd() + mix_aa();
  sum += upper_a() + upper_b() + other_middle();
  sum += cycle_a(n) + cycle_b(n);
  sum += number(n) + number(n + 1);
  sum += by_pair(n) + by_triple(n);
  printf("%d\n", sum);
  return 0;
}
