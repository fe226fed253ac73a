#include "runtime/snapshot/call.h"

#include "runtime/system.h"

#ifdef __x86_64__
#define SET_STACK_POINTER "mov %rdi, %rsp\n"
#define RT_SIGRETURN "mov $15, %rax; syscall\n"

static long* argument(const ucontext_t* context, int index) {
  static const uint8_t kRegisters[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9};
  return (long*)&context->uc_mcontext.gregs[kRegisters[index]];
}

void adarare_answer_call(const struct Call* call, ucontext_t* context) {
  context->uc_mcontext.gregs[REG_RAX] = call->answer;
}

void adarare_repeat_call(ucontext_t* context) { context->uc_mcontext.gregs[REG_RIP] -= 2; }
#else
#define SET_STACK_POINTER "mov sp, x0\n"
#define RT_SIGRETURN "mov x8, 139; svc 0\n"

static long* argument(const ucontext_t* context, int index) {
  return (long*)&context->uc_mcontext.regs[index];
}

void adarare_answer_call(const struct Call* call, ucontext_t* context) {
  context->uc_mcontext.regs[0] = call->answer;
}

void adarare_repeat_call(ucontext_t* context) { context->uc_mcontext.pc -= 4; }
#endif

// Unwinders know a signal frame by these very instructions.
__asm__(
    ".pushsection .text\n"
    ".globl adarare_return_through, adarare_return_from_signal\n"
    ".hidden adarare_return_through, adarare_return_from_signal\n"
    "adarare_return_through:\n" SET_STACK_POINTER "adarare_return_from_signal:\n" RT_SIGRETURN
    ".popsection\n");

// x86-64 puts the context first, and AArch64 the information.
void* adarare_signal_frame(siginfo_t* info, ucontext_t* context) {
  return (uintptr_t)info < (uintptr_t)context ? (void*)info : (void*)context;
}

struct Call adarare_read_call(const siginfo_t* info, const ucontext_t* context) {
  return (struct Call){
      .number = info->si_syscall,
      .args = {*argument(context, 0), *argument(context, 1), *argument(context, 2),
               *argument(context, 3), *argument(context, 4), *argument(context, 5)}};
}

bool adarare_perform(struct Call* call) {
  const long* args = call->args;
  call->answer =
      adarare_syscall(call->number, args[0], args[1], args[2], args[3], args[4], args[5]);
  return !has_failed(call->answer);
}
