// State that the program and libc keep in variables.
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <iconv.h>
#include <locale.h>
#include <time.h>
#include <unistd.h>

#include "driver.h"

static char** arguments;

static void globals(void) {
  static int zeroed, initialised = 7;
  static _Thread_local int per_thread = 3;
  static volatile char sparse[8 << 20], table[1 << 16] = {[0 ...(1 << 16) - 1] = 5};
  SHOW(zeroed++);
  SHOW(initialised++);
  SHOW(per_thread++);
  // Each run finds a page that none before it has written, and those that some have.
  for (long page = run_number() % 16; page >= 0; --page) {
    if (sparse[page << 19]++ != 0 || table[page << 12]++ != 5) abort();
  }
}

static void options(void) {
  SHOW(getopt(3, arguments, "q"));
  SHOW(optind);
  SHOW(arguments[0][0]++);
}

static void hidden_state(void) {
  static char words[] = "one two three";
  SHOW(errno);
  puts(strtok(words, " "));
  puts(strtok(NULL, " "));
  SHOW(rand());
  SHOW(lrand48());
  errno = EDOM;
}

static void variables(void) {
  SHOW(getenv("ADDED") != NULL);
  SHOW(getenv("PATH") != NULL);
  SHOW(localtime(&(time_t){0})->tm_hour);
  setenv("ADDED", "1", 1);
  setenv("TZ", "EAST-5", 1);
  unsetenv("PATH");
  tzset();
}

static void locale(void) {
  puts(setlocale(LC_ALL, NULL));
  SHOW(setlocale(LC_ALL, "C.UTF-8") != NULL);
  SHOW(MB_CUR_MAX);
}

static void conversion(void) {
  char from[] = "\xa4", to[8] = "";
  char *in = from, *out = to;
  size_t in_size = 1, out_size = sizeof to;
  iconv_t converter = iconv_open("UTF-8", "ISO-8859-15");
  if (converter != (iconv_t)-1) iconv(converter, &in, &in_size, &out, &out_size);
  puts(to);
}

static void library(void) {
  SHOW(dlopen("libresolv.so.2", RTLD_NOW | RTLD_NOLOAD) != NULL);
  SHOW(dlopen("libresolv.so.2", RTLD_NOW) != NULL);
}

static void say_goodbye(void) { printf("goodbye"); }

static void exit_handlers(void) {
  atexit(say_goodbye);
  printf("unflushed ");
  exit(256 + 3);
}

static void immediate_exit(void) {
  atexit(say_goodbye);
  puts("flushed");
  fflush(stdout);
  printf("lost");
  _exit(4);
}

static void rounding(void) {
  volatile double third = 1;
  SHOW(fegetround());
  SHOW(fetestexcept(FE_ALL_EXCEPT));
  printf("%a\n", third / 3);
  fesetround(FE_UPWARD);
  feraiseexcept(FE_DIVBYZERO);
}

int main(int argc, char** argv) {
  static const struct Case kCases[] = {CASE(globals),   CASE(options),       CASE(hidden_state),
                                       CASE(variables), CASE(locale),        CASE(conversion),
                                       CASE(library),   CASE(exit_handlers), CASE(immediate_exit),
                                       CASE(rounding),  {NULL, NULL}};
  arguments = argv;
  return run_case(kCases, argv[argc - 1]);
}
