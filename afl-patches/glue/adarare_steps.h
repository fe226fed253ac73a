/* Chooses the operators of havoc's steps so that the planned share of them uses a token, and counts
 * them. It needs nothing from AFL++. */
#ifndef ADARARE_STEPS_H
#define ADARARE_STEPS_H

#include <stdbool.h>

#include "adarare_hooks.h"

/* One of the host's stores of tokens, and the two operators that take from it. */
struct adarare_token_pool {
  uint32_t tokens;
  uint32_t overwrite, insert;
};

/* What the host can choose from. */
struct adarare_operators {
  const uint32_t* table; /* an operator appears as often as it should be drawn */
  uint32_t table_size;
  struct adarare_token_pool given, learnt; /* from -x and the target; found while fuzzing */
  uint32_t (*random_below)(void* random, uint32_t limit);
  void* random;
};

/* Starts as all zero. */
struct adarare_steps {
  uint64_t inputs, steps, token_steps;
  double token_share;
  uint32_t step;     /* the one being tried */
  uint32_t attempts; /* at that step */
  bool wants_token;
  bool counted_token; /* for the latest attempt, which a retry takes back */
};

void adarare_begin_input(struct adarare_steps* steps, struct adarare_havoc plan);

/* The operator for step number `step`, for which the host drew `drawn`. The host calls again with
 * the same number if the operator does not fit the input; whether the step uses a token is settled
 * once, so retries do not skew the share. With a negative share or no tokens, it returns `drawn`
 * and uses no random numbers. */
uint32_t adarare_choose_operator(struct adarare_steps* steps,
                                 const struct adarare_operators* operators, uint32_t step,
                                 uint32_t drawn);

#endif
