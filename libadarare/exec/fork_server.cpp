#include "libadarare/exec/fork_server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <tuple>
#include <utility>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"

namespace adarare::exec {
namespace {

constexpr int kRequestDescriptor = 198;
constexpr int kAnswerDescriptor = 199;
// For starting, and for reporting a child that was killed.
constexpr int64_t kServerPatienceMs = 60'000;
constexpr int64_t kExitCheckMs = 5;
// A target that has started before may be short of memory for a moment, or be being rebuilt.
constexpr int kMostFalseStarts = 60;
constexpr int64_t kRestartDelayMs = 1000;

// What the server sends for each request: the first word at once, the second when the run ends.
struct RunReport {
  int32_t child = 0;
  int32_t status = 0;
};

}  // namespace

ForkServer::ForkServer(Target target, const std::filesystem::path& folder, std::optional<int> core)
    : target_(std::move(target)),
      input_path_(target_.input_path(folder / "input")),
      log_path_(folder / "output"),
      core_(core),
      map_(target_.limits.map_size),
      shared_input_(sizeof(uint32_t) + kLargestInput) {
  std::filesystem::create_directories(folder);
  log_ = create_file(log_path_);
  std::filesystem::remove(input_path_);  // It could be a link.
  if (target_.reads_standard_input()) standard_input_ = open_file(input_path_, O_RDWR | O_CREAT);
}

void ForkServer::start(std::string_view input, int64_t now_ms) {
  input_ = input.substr(0, kLargestInput);
  has_failed_once_ = false;
  attempt(now_ms);
}

std::optional<Verdict> ForkServer::poll(int64_t now_ms) {
  polled_ms_ = now_ms;
  receive();
  if (!server_ || !handshake_.is_complete) {
    advance_start(now_ms);
    return std::nullopt;
  }
  const std::optional<Verdict> verdict = watch_run(now_ms);
  if (!verdict || verdict == Verdict::kExited || has_failed_once_) return verdict;
  has_failed_once_ = true;
  attempt(now_ms);
  return std::nullopt;
}

Wake ForkServer::wake() const {
  if (!server_) return {deadline_ms_};
  return {channel_.is_open() ? deadline_ms_ : polled_ms_ + kExitCheckMs, channel_.get()};
}

Verdict ForkServer::run(std::string_view input) {
  const auto now_ms = [] {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  };
  start(input, now_ms());
  while (true) {
    if (const std::optional<Verdict> verdict = poll(now_ms())) return *verdict;
    const Wake next = wake();
    pollfd answer{.fd = next.descriptor, .events = POLLIN};
    ::poll(&answer, 1, static_cast<int>(std::clamp<int64_t>(next.time_ms - now_ms(), 0, 1000)));
  }
}

void ForkServer::attempt(int64_t now_ms) {
  if (server_) {
    request_run(now_ms);
  } else {
    deadline_ms_ = now_ms;
    advance_start(now_ms);
  }
}

void ForkServer::advance_start(int64_t now_ms) {
  try {
    if (server_) {
      shake_hands(now_ms);
    } else if (now_ms >= deadline_ms_) {
      launch(now_ms);
    }
  } catch (const Error&) {
    if (restarts_left_-- == 0) throw;
    server_.reset();
    channel_ = FileDescriptor();
    deadline_ms_ = now_ms + kRestartDelayMs;
  }
}

void ForkServer::launch(int64_t now_ms) {
  // A socket rather than two pipes, so that writing to a dead server raises no SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    give_up(std::strerror(errno));
  }
  channel_ = FileDescriptor(ends[0]);
  const FileDescriptor far_end(ends[1]);

  Launch launch = target_.fork_server(input_path_);
  launch.environment["__AFL_SHM_ID"] = std::to_string(map_.id());
  launch.environment["__AFL_SHM_FUZZ_ID"] = std::to_string(shared_input_.id());
  launch.environment["AFL_MAP_SIZE"] = std::to_string(target_.limits.map_size);
  launch.files = {{kRequestDescriptor, far_end.get()}, {kAnswerDescriptor, far_end.get()}};
  if (standard_input_.is_open()) launch.files[STDIN_FILENO] = standard_input_.get();
  launch.log = log_path_;
  launch.core = core_;

  received_.clear();
  handshake_ = {};
  killed_child_ = false;
  deliver_input();  // Some programs check their file before they start to fork.
  server_.emplace(launch);
  deadline_ms_ = now_ms + kServerPatienceMs + target_.limits.timeout_ms;
}

void ForkServer::shake_hands(int64_t now_ms) {
  const size_t replied = handshake_.reply.size();
  try {
    handshake_ = read_handshake(received_);
  } catch (const Error& failure) {
    give_up(failure.what());
  }
  send(std::string_view(handshake_.reply).substr(replied));
  if (handshake_.is_complete) {
    if (handshake_.map_size > target_.limits.map_size) {
      give_up(fmt::format("its map is over the limit of {} entries", target_.limits.map_size));
    }
    request_run(now_ms);
    restarts_left_ = kMostFalseStarts;
  } else if (const std::optional<int> status = server_->status()) {
    give_up(fmt::format("it {} before its fork server started", describe_status(*status)));
  } else if (now_ms >= deadline_ms_) {
    give_up("its fork server did not start within a minute");
  }
}

void ForkServer::deliver_input() {
  if (handshake_.wants_shared_input) {
    const auto size = static_cast<uint32_t>(input_.size());
    std::memcpy(shared_input_.bytes().data(), &size, sizeof size);
    std::copy(input_.begin(), input_.end(), shared_input_.bytes().begin() + sizeof size);
    return;
  }
  // A named file is opened anew, because the target may have removed it. Standard input shares its
  // offset with the target.
  FileDescriptor named;
  if (!standard_input_.is_open()) named = open_file(input_path_, O_WRONLY | O_CREAT);
  const FileDescriptor& file = named.is_open() ? named : standard_input_;
  if (lseek(file.get(), 0, SEEK_SET) != 0 || !write_all(file, input_) ||
      ftruncate(file.get(), static_cast<off_t>(input_.size())) != 0 ||
      lseek(file.get(), 0, SEEK_SET) != 0) {
    throw Error("cannot write {}: {}", input_path_.string(), std::strerror(errno));
  }
}

void ForkServer::request_run(int64_t now_ms) {
  deliver_input();
  std::memset(map_.bytes().data(), 0, handshake_.map_size);
  std::ignore = ftruncate(log_.get(), 0);
  received_.clear();
  const uint32_t request = std::exchange(killed_child_, false) ? 1 : 0;
  send({reinterpret_cast<const char*>(&request), sizeof request});
  deadline_ms_ = now_ms + target_.limits.timeout_ms;
}

std::optional<Verdict> ForkServer::watch_run(int64_t now_ms) {
  RunReport report;
  std::memcpy(&report, received_.data(), std::min(received_.size(), sizeof report));
  if (received_.size() >= sizeof report) {
    if (!WIFSIGNALED(report.status)) return Verdict::kExited;
    return WTERMSIG(report.status) == SIGKILL ? Verdict::kHung : Verdict::kCrashed;
  }
  if (channel_.is_open() && now_ms < deadline_ms_) return std::nullopt;
  if (channel_.is_open() && !killed_child_ && report.child > 0) {
    kill(report.child, SIGKILL);
    killed_child_ = true;
    deadline_ms_ = now_ms + kServerPatienceMs;
    return std::nullopt;
  }
  // The server itself has died or fallen silent.
  server_.reset();
  return channel_.is_open() ? Verdict::kHung : Verdict::kCrashed;
}

void ForkServer::send(std::string_view bytes) const {
  // A failure means that the server has gone, which receive() will notice.
  if (!bytes.empty()) ::send(channel_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void ForkServer::receive() {
  std::array<char, 4096> chunk;
  while (channel_.is_open()) {
    const ssize_t count = recv(channel_.get(), chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count > 0) {
      received_.append(chunk.data(), count);
    } else if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
      return;
    } else {
      channel_ = FileDescriptor();
    }
  }
}

void ForkServer::give_up(std::string_view cause) const {
  throw Error("cannot replay inputs on {}: {}{}. Check that it runs by hand.",
              printable(target_.program.native()), cause, last_words(read_tail(log_path_, 4096)));
}

}  // namespace adarare::exec
