#include "tools/ensemble/scheduling/rota.h"

#include <algorithm>

#include "tests/harness/catch.h"
#include "tests/scheduling/simulation.h"

namespace adarare::scheduling {
namespace {

// One worker. Only harness 0 finds anything after its first turn.
std::vector<Loan> lopsided_turns(Rota& rota, size_t count) {
  std::vector<Loan> loans;
  for (int64_t now_ms = 0; loans.size() < count;) {
    const Loan& loan = loans.emplace_back(rota.begin(now_ms).value());
    now_ms += loan.length_ms;
    const uint64_t first_edges = loan.reason == "round" ? 500 : 0;
    rota.finish(loan, now_ms, {.new_edges = loan.harness == 0 ? 50 : first_edges});
  }
  return loans;
}

Rota rota_of(std::string_view rule, size_t harnesses, std::optional<int64_t> duration_ms = {}) {
  return {{.scheduler = {std::string(rule), harnesses}, .duration_ms = duration_ms},
          std::vector<bool>(harnesses, true)};
}

TEST_CASE("no scheduler neglects a harness") {
  constexpr size_t kHarnesses = 5;
  for (const std::string_view rule : kSchedulerNames) {
    INFO(rule);
    Rota rota = rota_of(rule, kHarnesses);
    std::vector<size_t> waits(kHarnesses);
    for (const Loan& loan : lopsided_turns(rota, 120)) {
      for (size_t& wait : waits) ++wait;
      REQUIRE(*std::max_element(waits.begin(), waits.end()) <= Rota::kPatience * kHarnesses);
      waits[loan.harness] = 0;
    }
  }
}

TEST_CASE("a harness that still yields gets most turns, and turns grow to their full length") {
  Rota rota = rota_of("yield", 10);
  const std::vector<Loan> loans = lopsided_turns(rota, 300);
  const auto is_fruitful = [](const Loan& loan) { return loan.harness == 0; };
  CHECK(std::count_if(loans.begin() + 100, loans.end(), is_fruitful) > 140);
  CHECK(loans.front().length_ms == 5 * kSecond);
  CHECK(loans.back().length_ms == kTurn);
}

TEST_CASE("a short run has time for every harness, or the next run begins with the rest") {
  Rota brief = rota_of("yield", 10, 80 * kSecond);
  CHECK(brief.begin(0).value().length_ms == 2 * kSecond);

  Rota resumed = rota_of("yield", 3);
  resumed.recall(1, 0, kSecond, {.new_edges = 900});
  resumed.recall(0, kSecond, 2 * kSecond, {});
  for (const size_t expected : {2, 1, 0}) CHECK(resumed.begin(kTurn).value().harness == expected);

  for (size_t harness = 0; harness < 3; ++harness) resumed.retire(harness);
  CHECK_FALSE(resumed.begin(kTurn));
}

}  // namespace
}  // namespace adarare::scheduling
