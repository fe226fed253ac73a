// What the planted lines use. One build holds all of a target's bugs, and a trial arms one.
#pragma once

extern volatile char planted_is_armed[];
void planted_bug(int number);
// Compares where the fuzzer cannot see it, as a division by zero or a bad index does.
void planted_bug_if_equal(int number, long long value, long long trigger);

// Only for the survey, which passes over all but integers.
void survey_value(int site, long long value);
// clang-format off
#define SURVEY_IS_INTEGER(x) _Generic((x), char: 1, signed char: 1, unsigned char: 1, short: 1, \
    unsigned short: 1, int: 1, unsigned: 1, long: 1, unsigned long: 1, default: 0)
// clang-format on
#define SURVEY(site, x) \
  if (SURVEY_IS_INTEGER(x)) survey_value(site, __builtin_choose_expr(SURVEY_IS_INTEGER(x), x, 0))
