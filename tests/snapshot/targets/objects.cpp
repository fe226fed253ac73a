// State that the C++ runtime keeps.
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

class Noisy {
 public:
  explicit Noisy(std::string name) : name_(std::move(name)) {}
  ~Noisy() { std::cout << name_ << " ends after " << uses_.size() << " uses\n"; }
  void use() { uses_.push_back(name_); }

 private:
  std::string name_;
  std::vector<std::string> uses_;
};

Noisy global("an object that was built before the snapshot");
thread_local Noisy per_thread("a thread's object");

Noisy& local() {
  static Noisy object("a function's object");
  return object;
}

}  // namespace

int main() {
  std::cout << 255 << ' ' << std::cin.good() << ' ' << bool(std::current_exception()) << '\n';
  std::ios::sync_with_stdio(false);
  std::cout << std::hex;
  std::cin.setstate(std::ios::failbit);
  global.use();
  per_thread.use();
  local().use();
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    std::exit(5);
  }
}
