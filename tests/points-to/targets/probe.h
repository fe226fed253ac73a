// The comment after a probe names what the analysis must predict for it in an unoptimised build:
//
//   => a b           just these objects or functions, at both precisions
//   => a b, flow a   fewer with flow sensitivity
//   => a ...         at least these
//
// A comment `site NAME` names the allocating call on its line.

#pragma once

// Its attributes hide it from the optimiser, which would drop the arguments.
__attribute__((noinline, optnone, unused)) static void probe(int line, const void* pointer) {
  (void)line;
  (void)pointer;
}

#define PROBE(pointer) probe(__LINE__, (const void*)(pointer))

// An indirect call is a probe if its first argument is LINE.
#define LINE __LINE__

#define CASE __attribute__((noinline)) static

static int a, b, c;
static volatile int one = 1;
