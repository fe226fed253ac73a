#include "libadarare/exec/server_process.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <tuple>
#include <utility>

#include "libadarare/support/error.h"

namespace adarare::exec {
namespace {

constexpr int kRequestDescriptor = 198;
constexpr int kAnswerDescriptor = 199;

}  // namespace

ServerProcess::ServerProcess(Launch launch, const ServerMemory& memory)
    : map_room_(memory.map.bytes().size()) {
  FileDescriptor far_end;
  std::tie(channel_, far_end) = socket_pair();
  launch.environment["__AFL_SHM_ID"] = std::to_string(memory.map.id());
  launch.environment["__AFL_SHM_FUZZ_ID"] = std::to_string(memory.input.id());
  launch.environment["AFL_MAP_SIZE"] = std::to_string(map_room_);
  // Inside afl-fuzz, the others name what it shares with its own copies, such as CmpLog's memory.
  launch.withhold_variables("__AFL_");
  launch.files.insert({{kRequestDescriptor, far_end.get()}, {kAnswerDescriptor, far_end.get()}});
  tree_.emplace(launch);
}

void ServerProcess::receive() {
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

bool ServerProcess::shake_hands() {
  const size_t replied = handshake_.reply.size();
  handshake_ = read_handshake(received_);
  send(std::string_view(handshake_.reply).substr(replied));
  if (handshake_.is_complete && handshake_.map_size > map_room_) {
    throw Error("its map is over the limit of {} entries", map_room_);
  }
  if (handshake_.is_complete) return true;
  if (const std::optional<int> status = tree_ ? tree_->status() : std::nullopt) {
    throw Error("it {} before its fork server started", describe_status(*status));
  }
  return false;
}

void ServerProcess::request_run() {
  received_.clear();
  const uint32_t request = std::exchange(killed_child_, false) ? 1 : 0;
  send({reinterpret_cast<const char*>(&request), sizeof request});
}

bool ServerProcess::kill_child() {
  if (!channel_.is_open() || killed_child_ || child() <= 0) return false;
  kill(child(), SIGKILL);
  killed_child_ = true;
  return true;
}

std::optional<int32_t> ServerProcess::word(size_t index) const {
  int32_t value = 0;
  if (received_.size() < (index + 1) * sizeof value) return std::nullopt;
  std::memcpy(&value, &received_[index * sizeof value], sizeof value);
  return value;
}

void ServerProcess::send(std::string_view bytes) const {
  // A failure means that the server has gone, which receive() will notice.
  if (!bytes.empty()) ::send(channel_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

}  // namespace adarare::exec
