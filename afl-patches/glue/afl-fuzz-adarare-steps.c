#include "adarare_steps.h"

/* A token fits by overwriting or by inserting, and most of a table's operators use none, so each
 * try succeeds at least half the time. After this many, the host's own choice stands. */
static const uint32_t kMostTries = 64;
static const uint32_t kCoinSides = 1u << 30;

static uint32_t draw(const struct adarare_operators* operators, uint32_t limit) {
  return operators->random_below(operators->random, limit);
}

static bool takes_from(const struct adarare_token_pool* pool, uint32_t choice) {
  return choice == pool->overwrite || choice == pool->insert;
}

static bool uses_token(const struct adarare_operators* operators, uint32_t choice) {
  return takes_from(&operators->given, choice) || takes_from(&operators->learnt, choice);
}

/* The pools are equally likely whatever their sizes, so that thousands of learnt tokens do not
 * drown a small dictionary. */
static uint32_t draw_token_operator(const struct adarare_operators* operators) {
  const bool given = operators->given.tokens && (!operators->learnt.tokens || draw(operators, 2));
  const struct adarare_token_pool* pool = given ? &operators->given : &operators->learnt;
  return draw(operators, 2) ? pool->overwrite : pool->insert;
}

/* Drawing again keeps the table's proportions among the other operators. */
static uint32_t avoid_tokens(const struct adarare_operators* operators, uint32_t choice) {
  for (uint32_t tries = 0; tries < kMostTries && uses_token(operators, choice); ++tries) {
    choice = operators->table[draw(operators, operators->table_size)];
  }
  return choice;
}

void adarare_begin_input(struct adarare_steps* steps, struct adarare_havoc plan) {
  steps->inputs += 1;
  steps->steps += plan.steps;
  steps->token_share = plan.token_share;
  steps->attempts = 0;
}

uint32_t adarare_choose_operator(struct adarare_steps* steps,
                                 const struct adarare_operators* operators, uint32_t step,
                                 uint32_t drawn) {
  const bool steered =
      steps->token_share >= 0 && (operators->given.tokens || operators->learnt.tokens);
  if (steps->attempts > 0 && step == steps->step) {
    steps->token_steps -= steps->counted_token;
  } else {
    steps->step = step;
    steps->attempts = 0;
    steps->wants_token = steered && draw(operators, kCoinSides) < steps->token_share * kCoinSides;
  }

  uint32_t choice = drawn;
  if (++steps->attempts <= kMostTries && steered) {
    choice = steps->wants_token ? draw_token_operator(operators) : avoid_tokens(operators, drawn);
  }
  steps->counted_token = uses_token(operators, choice);
  steps->token_steps += steps->counted_token;
  return choice;
}
