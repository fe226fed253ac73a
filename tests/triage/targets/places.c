/* Faults whose innermost frame is not where the bug is, or is no frame at all. The first byte of
 * the input picks one. Each place is marked with the name that the tests look for. */
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define EXPECT(condition) ((condition) ? (void)0 : complain(#condition))

static volatile int sink = 1, largest = INT_MAX;
static void (*volatile hooks[2])(void);
static void* volatile kept;
static int choice;

KEEP static void opened(void) { hooks[0](), ++sink; } /* opened */
KEEP static void closed(void) { hooks[1](), --sink; } /* closed */

KEEP static int list(void) { return sink = sink ? list() + 1 : 0; } /* list */
KEEP static int tree(void) { return sink = sink ? tree() + 2 : 0; } /* tree */

static void complain(const char* what) {
  fprintf(stderr, "Expected %s; giving up if so\n", what);
  abort();
}
KEEP static void require(int condition) {
  if (!condition) abort();
}
KEEP static void width(void) { EXPECT(choice != 'w'); }           /* width */
KEEP static void depth(void) { EXPECT(choice != 'd'); }           /* depth */
KEEP static void colour(void) { require(choice != 'k'), ++sink; } /* colour */
KEEP static void check_header(void) {
  if (choice == 'x') abort(); /* header */
}

KEEP static void step(void) { sink += 3; }
KEEP static void spin(void) {
  for (;;) sink ^= 1, step(), sink ^= 2, sink ^= 4, sink ^= 8;
}
KEEP static void block(void) { pause(), ++sink; }

KEEP static void* xmalloc(size_t size) { return kept = malloc(size); }
KEEP static void name(void) { xmalloc(7), kept = NULL; }  /* name */
KEEP static void title(void) { xmalloc(9), kept = NULL; } /* title */

KEEP static void arithmetic(void) {
  if (choice == '+') sink = largest + choice;   /* sum */
  if (choice == '/') sink = 7 / (choice - '/'); /* quotient */
  if (choice == '<') sink = 1 << choice;        /* shift */
}

static void* in_thread(void* unused) {
  if (choice == 'l') list();
  if (choice == 't') tree();
  if (choice == 'S') spin();
  return unused;
}

int main(void) {
  pthread_t thread;
  choice = getchar();
  if (choice == 'o') opened();
  if (choice == 'c') closed();
  if (choice == 's') spin();
  if (choice == 'b') block();
  if (choice == 'n') name();
  if (choice == 'N') title();
  width();
  depth();
  colour();
  check_header();
  arithmetic();
  pthread_create(&thread, NULL, in_thread, NULL);
  pthread_join(thread, NULL);
  return 0;
}
