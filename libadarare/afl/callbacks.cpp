// All that libadarare.so exports. No exception leaves these functions: a bad start exits, and any
// later failure gives afl-fuzz the answer that changes nothing.
#include <algorithm>
#include <cstdlib>
#include <exception>

#include "afl-patches/adarare_hooks.h"
#include "libadarare/afl/startup.h"

namespace adarare::afl {
namespace {

Library& library(void* data) { return *static_cast<Library*>(data); }

template <typename Call>
void with_steering(void* data, Call call) noexcept {
  try {
    call(*library(data).steering);
  } catch (const std::exception& problem) {
    library(data).warn_failure(problem.what());
  }
}

// The callbacks that only a patched host makes are all the session's.
template <typename Call>
void with_session(void* data, Call call) noexcept {
  Session* session = library(data).session;
  if (session != nullptr) with_steering(data, [&](Steering&) { call(*session); });
}

// afl-fuzz has no way to hear of a bad start: it would not notice a null result until it shuts
// down.
template <typename Call>
auto or_exit(Call call) noexcept {
  try {
    return call();
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "[-] AdaRare: %s\n", problem.what());
    std::exit(EXIT_FAILURE);
  }
}

Bytes bytes(const uint8_t* start, size_t size) {
  return start == nullptr ? Bytes() : Bytes(start, size);
}

}  // namespace

#define ADARARE_CALLBACK extern "C" __attribute__((visibility("default")))

ADARARE_CALLBACK void* afl_custom_init(void* /*afl*/, unsigned int seed) {
  return or_exit([&] { return new Library(seed); });
}

ADARARE_CALLBACK void afl_custom_deinit(void* data) { delete static_cast<Library*>(data); }

ADARARE_CALLBACK uint8_t afl_custom_queue_new_entry(void* data, const char* file,
                                                    const char* /*parent*/) {
  with_steering(data, [&](Steering& steering) { steering.queue_new_entry(file); });
  return 0;  // the file was not changed
}

ADARARE_CALLBACK uint8_t afl_custom_queue_get(void* data, const char* file) {
  or_exit([&] { library(data).check_that_something_mutates(); });
  library(data).attribution.start_entry();
  bool is_accepted = true;
  with_steering(data, [&](Steering& steering) { is_accepted = steering.queue_get(file); });
  return is_accepted ? 1 : 0;
}

ADARARE_CALLBACK uint32_t afl_custom_fuzz_count(void* data, const uint8_t* seed, size_t size) {
  uint32_t count = 0;
  with_steering(data, [&](Steering& steering) { count = steering.fuzz_count(bytes(seed, size)); });
  return library(data).attribution.start_stage(count);
}

ADARARE_CALLBACK size_t afl_custom_fuzz(void* data, uint8_t* seed, size_t size, uint8_t** out,
                                        const uint8_t* donor, size_t donor_size, size_t max_size) {
  Attribution& attribution = library(data).attribution;
  exec::Input input;
  if (!attribution.ends_stage()) {
    with_steering(data, [&](Steering& steering) {
      input = steering.fuzz(bytes(seed, size), bytes(donor, donor_size), max_size);
    });
  }
  attribution.hand_out(input);
  *out = input.bytes.empty() ? seed : input.bytes.data();  // 4.04c takes null as fatal
  return input.bytes.size();
}

// afl-fuzz cuts the text to its limit itself.
ADARARE_CALLBACK const char* afl_custom_describe(void* data, size_t /*max_length*/) {
  const char* text = nullptr;
  with_steering(data, [&](Steering& steering) { text = steering.describe(); });
  return text;
}

ADARARE_CALLBACK size_t afl_custom_post_process(void* data, uint8_t* input, size_t size,
                                                uint8_t** out) {
  const exec::Input& made = library(data).attribution.announce(bytes(input, size));
  bool runs = true;
  with_steering(
      data, [&](Steering& steering) { runs = steering.post_process(bytes(input, size), made); });
  *out = input;
  return runs ? size : 0;
}

ADARARE_CALLBACK uint32_t afl_custom_adarare_attach(void* data, const adarare_host* host) {
  uint32_t version = 0;
  if (host->version < 1) return version;
  with_session(data, [&](Session& session) {
    session.attach(*host);
    version = std::min<uint32_t>(host->version, ADARARE_HOOKS_VERSION);
  });
  return version;
}

ADARARE_CALLBACK void afl_custom_adarare_run(void* data, const adarare_run* run) {
  with_session(data, [&](Session& session) { session.patched().after_run(*run); });
}

ADARARE_CALLBACK uint64_t afl_custom_adarare_executions(void* data) {
  uint64_t executions = 0;
  with_session(data, [&](Session& session) { executions = session.take_executions(); });
  return executions;
}

ADARARE_CALLBACK double afl_custom_adarare_weight(void* data, const adarare_seed* seed) {
  double factor = 1;
  with_session(data, [&](Session& session) { factor = session.patched().weight(*seed); });
  return factor;
}

ADARARE_CALLBACK double afl_custom_adarare_energy(void* data, const adarare_seed* seed) {
  double factor = 1;
  with_session(data, [&](Session& session) { factor = session.energy(*seed); });
  return factor;
}

ADARARE_CALLBACK void afl_custom_adarare_havoc(void* data, adarare_havoc* plan) {
  with_session(data, [&](Session& session) { session.havoc(*plan); });
}

ADARARE_CALLBACK void afl_custom_adarare_comparisons(void* data, const adarare_comparison* sites,
                                                     uint32_t count) {
  with_session(data, [&](Session& session) { session.patched().comparisons({sites, count}); });
}

ADARARE_CALLBACK const char* afl_custom_adarare_status(void* data) {
  const char* status = "off";
  with_session(data, [&](Session& session) { status = session.engine().status().c_str(); });
  return status;
}

}  // namespace adarare::afl
