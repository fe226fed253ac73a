#include "runtime/relay.h"

#include <signal.h>
#include <sys/shm.h>

#include "runtime/system.h"

extern uint8_t* __afl_area_ptr __attribute__((weak, visibility("default")));

static const volatile uint32_t* order;

void adarare_attach_relay(void) {
  const long id = adarare_number_in_variable(ADARARE_RELAY_VARIABLE);
  if (id < 0 || &__afl_area_ptr == NULL) return;
  const long address = SYSCALL(shmat, id, 0, SHM_RDONLY);
  if (!has_failed(address)) order = (const volatile uint32_t*)address;
}

// The program may have a handler for the signal, or have blocked it.
static void abort_by_default(void) {
  const uint64_t default_action[4] = {0};
  const uint64_t signals = (uint64_t)1 << (SIGABRT - 1);
  SYSCALL(rt_sigaction, SIGABRT, default_action, 0, sizeof signals);
  SYSCALL(rt_sigprocmask, SIG_UNBLOCK, &signals, 0, sizeof signals);
  SYSCALL(kill, SYSCALL(getpid), SIGABRT);
}

void adarare_obey_relay(void) {
  const uint32_t entry = order == NULL ? 0 : *order;
  if (entry == 0) return;
  __afl_area_ptr[entry - 1] = 1;
  abort_by_default();
}
