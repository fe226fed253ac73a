#include "libadarare/exec/fork_server.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <tuple>
#include <utility>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"

namespace adarare::exec {
namespace {

// For starting, and for reporting a child that was killed.
constexpr int64_t kServerPatienceMs = 60'000;
constexpr int64_t kExitCheckMs = 5;
// A target that has started before may be short of memory for a moment, or be being rebuilt.
constexpr int kMostFalseStarts = 60;
constexpr int64_t kRestartDelayMs = 1000;

}  // namespace

ForkServer::ForkServer(Target target, const std::filesystem::path& folder, std::optional<int> core,
                       Purpose purpose)
    : target_(std::move(target)),
      input_path_(target_.input_path(folder / "input")),
      log_path_(folder / "output"),
      core_(core),
      purpose_(purpose),
      memory_(target_.limits.map_size) {
  std::filesystem::create_directories(folder);
  log_ = create_file(log_path_);
  std::filesystem::remove(input_path_);  // It could be a link.
  if (target_.reads_standard_input()) standard_input_ = open_file(input_path_, O_RDWR | O_CREAT);
}

void ForkServer::start(std::string_view input, int64_t now_ms) {
  input_ = input.substr(0, std::min(target_.max_len, kLargestInput));
  may_retry_ = purpose_ == Purpose::kVerdicts;
  attempt(now_ms);
}

std::optional<Verdict> ForkServer::poll(int64_t now_ms) {
  polled_ms_ = now_ms;
  if (server_) server_->receive();
  if (!server_ || !server_->handshake().is_complete) {
    advance_start(now_ms);
    return std::nullopt;
  }
  const std::optional<Verdict> verdict = watch_run(now_ms);
  if (!verdict || verdict == Verdict::kExited || !may_retry_) return verdict;
  may_retry_ = false;
  attempt(now_ms);
  return std::nullopt;
}

Wake ForkServer::wake() const {
  if (!server_) return {deadline_ms_};
  const int descriptor = server_->descriptor();
  return {descriptor >= 0 ? deadline_ms_ : polled_ms_ + kExitCheckMs, descriptor};
}

void ForkServer::retire_process() {
  if (server_ && WIFSTOPPED(server_->status().value_or(0))) server_->kill_child();
}

std::string ForkServer::last_output() const {
  constexpr size_t kLongestReport = 128 << 10;
  return read_tail(log_path_, kLongestReport);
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
  } catch (const Error& cause) {
    if (restarts_left_-- == 0) {
      throw Error("cannot replay inputs on {}: {}{}. Check that it runs by hand.",
                  printable(target_.program.native()), cause.what(),
                  last_words(read_tail(log_path_, 4096)));
    }
    server_.reset();
    deadline_ms_ = now_ms + kRestartDelayMs;
  }
}

void ForkServer::launch(int64_t now_ms) {
  Launch launch = target_.fork_server(input_path_);
  if (standard_input_.is_open()) launch.files[STDIN_FILENO] = standard_input_.get();
  const FileDescriptor nowhere = open_file("/dev/null", O_WRONLY);
  if (purpose_ == Purpose::kReports) launch.files[STDOUT_FILENO] = nowhere.get();
  launch.log = log_path_;
  launch.core = core_;
  deliver_input();  // Some programs check their file before they start to fork.
  server_ = std::make_unique<ServerProcess>(std::move(launch), memory_);
  deadline_ms_ = now_ms + kServerPatienceMs + target_.limits.timeout_ms;
}

void ForkServer::shake_hands(int64_t now_ms) {
  if (server_->shake_hands()) {
    map_size_ = server_->handshake().map_size;
    request_run(now_ms);
    restarts_left_ = kMostFalseStarts;
  } else if (now_ms >= deadline_ms_) {
    throw Error("its fork server did not start within a minute");
  }
}

void ForkServer::deliver_input() {
  if (server_ && server_->handshake().wants_shared_input) {
    const auto size = static_cast<uint32_t>(input_.size());
    std::memcpy(memory_.input.bytes().data(), &size, sizeof size);
    std::copy(input_.begin(), input_.end(), memory_.input.bytes().begin() + sizeof size);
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
  std::memset(memory_.map.bytes().data(), 0, map_size_);
  std::ignore = ftruncate(log_.get(), 0);
  server_->request_run();
  deadline_ms_ = now_ms + target_.limits.timeout_ms;
}

std::optional<Verdict> ForkServer::watch_run(int64_t now_ms) {
  if (const std::optional<int> status = server_->status()) {
    if (!WIFSIGNALED(*status)) return Verdict::kExited;
    return WTERMSIG(*status) == SIGKILL ? Verdict::kHung : Verdict::kCrashed;
  }
  const bool is_there = server_->descriptor() >= 0;
  if (is_there && now_ms < deadline_ms_) return std::nullopt;
  if (server_->kill_child()) {
    deadline_ms_ = now_ms + kServerPatienceMs;
    return std::nullopt;
  }
  // The server itself has died or fallen silent.
  server_.reset();
  return is_there ? Verdict::kHung : Verdict::kCrashed;
}

}  // namespace adarare::exec
