/* Each run writes its process id to $LATECOMER, and starts only once its fork server has died. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void outwait_parent(void) {
  const pid_t parent = getppid();
  FILE* file = fopen(getenv("LATECOMER"), "w");
  fprintf(file, "%d", getpid());
  fclose(file);
  while (getppid() == parent) usleep(1000);
}

__attribute__((constructor(101))) static void delay_runs(void) {
  pthread_atfork(NULL, NULL, outwait_parent);
}
