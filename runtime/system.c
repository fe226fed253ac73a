#include "runtime/system.h"

#include <unistd.h>

#if defined(__x86_64__)
#define SYSCALL_BODY                                                                 \
  "mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx; mov %r8, %r10;\n" \
  "mov %r9, %r8; mov 8(%rsp), %r9; syscall\n"
#elif defined(__aarch64__)
#define SYSCALL_BODY \
  "mov x8, x0; mov x0, x1; mov x1, x2; mov x2, x3; mov x3, x4; mov x4, x5; mov x5, x6; svc 0\n"
#else
#error "The runtime is written for x86-64 and AArch64."
#endif

__asm__(
    ".pushsection .text\n"
    ".globl adarare_syscall, adarare_syscall_site\n"
    ".hidden adarare_syscall, adarare_syscall_site\n"
    ".type adarare_syscall, %function\n"
    "adarare_syscall:\n"
    ".cfi_startproc\n" SYSCALL_BODY
    "adarare_syscall_site:\n"
    "ret\n"
    ".cfi_endproc\n"
    ".size adarare_syscall, . - adarare_syscall\n"
    ".popsection\n");

typedef uint8_t Block __attribute__((vector_size(64), aligned(1), may_alias));

// The empty statements keep the compiler from turning these loops into calls of libc.
void adarare_copy(void* to, const void* from, size_t size) {
  uint8_t* target = to;
  const uint8_t* source = from;
  size_t at = 0;
  for (; at + sizeof(Block) <= size; at += sizeof(Block)) {
    *(Block*)(target + at) = *(const Block*)(source + at);
    __asm__("");
  }
  if (at > 0) {
    const size_t last = size - sizeof(Block);
    *(Block*)(target + last) = *(const Block*)(source + last);
    return;
  }
  for (; at < size; ++at) {
    target[at] = source[at];
    __asm__("");
  }
}

void adarare_zero(void* start, size_t size) {
  uint8_t* target = start;
  size_t at = 0;
  for (; at + sizeof(Block) <= size; at += sizeof(Block)) {
    *(Block*)(target + at) = (Block){0};
    __asm__("");
  }
  for (; at < size; ++at) {
    target[at] = 0;
    __asm__("");
  }
}

static long parse_number(const char* digits) {
  enum { kLargest = INT32_MAX };
  long number = *digits == '\0' ? -1 : 0;
  for (; *digits != '\0'; ++digits) {
    if (*digits < '0' || *digits > '9' || number > kLargest) return -1;
    number = 10 * number + (*digits - '0');
  }
  return number;
}

long adarare_number_in_variable(const char* name) {
  for (char** entry = __environ; entry != NULL && *entry != NULL; ++entry) {
    size_t at = 0;
    while (name[at] != '\0' && (*entry)[at] == name[at]) ++at;
    if (name[at] == '\0' && (*entry)[at] == '=') return parse_number(*entry + at + 1);
  }
  return -1;
}
