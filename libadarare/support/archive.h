// Binary records, and the named sections in which the parts of the engine save them.
//
// Numbers are little-endian, a list starts with its length in 64 bits, and an optional with a
// flag. A struct lists its members once, for both directions:
//
//   static auto fields(auto& self) { return std::tie(self.first, self.second); }
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "libadarare/support/error.h"

namespace adarare {

static_assert(std::endian::native == std::endian::little);

class Encoder {
 public:
  void operator()(const auto&... values) { (put(values), ...); }

  std::string bytes;

 private:
  template <typename Value>
  void put(const Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      put(uint64_t{value.size()});
      bytes += value;
    } else if constexpr (requires { value.begin(); }) {
      if constexpr (requires { value.capacity(); }) put(uint64_t{value.size()});
      for (const auto& element : value) put(element);
    } else {
      std::apply(std::ref(*this), Value::fields(value));
    }
  }
};

// A list grows only as its elements are read, so no length in a damaged file can exhaust memory.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }

  // Whether the values took all the bytes, and no more.
  bool is_whole() const { return ok_ && rest_.empty(); }

 private:
  template <typename Value>
  void get(Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      value = read<uint8_t>() != 0;
    } else if constexpr (std::is_scalar_v<Value>) {
      ok_ = ok_ && rest_.size() >= sizeof value;
      if (!ok_) return;
      std::memcpy(&value, rest_.data(), sizeof value);
      rest_.remove_prefix(sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      value.reset();
      if (read<bool>()) get(value.emplace());
    } else if constexpr (requires { value.capacity(); }) {
      const auto length = read<uint64_t>();
      value.clear();
      while (ok_ && value.size() < length) value.push_back(read<typename Value::value_type>());
    } else if constexpr (requires { value.begin(); }) {
      for (auto& element : value) get(element);
    } else {
      std::apply(std::ref(*this), Value::fields(value));
    }
  }

  template <typename Value>
  Value read() {
    Value value{};
    get(value);
    return value;
  }

  std::string_view rest_;
  bool ok_ = true;
};

// A section's version rises when its layout changes. Its owner then goes on reading the older ones.
struct SectionId {
  std::string_view name;
  uint32_t version;

  // For the owner's own checks of what it has read.
  void require(bool is_sound) const {
    if (!is_sound) throw Error("the checkpoint's section \"{}\" is damaged", name);
  }
};

// A section that nobody writes again stays as it is, so a part that is switched off for one run
// loses nothing.
class Sections {
 public:
  void put(const SectionId& id, const auto&... values) {
    Encoder encode;
    encode(values...);
    erase(id);
    list_.push_back({std::string(id.name), id.version, std::move(encode.bytes)});
  }

  // False if there is no such section. Throws Error if it is damaged or of another version.
  bool get(const SectionId& id, auto&... values) const {
    for (const Section& section : list_) {
      if (section.name != id.name) continue;
      if (section.version != id.version) {
        throw Error("the checkpoint's section \"{}\" has version {}, but this release reads {}",
                    id.name, section.version, id.version);
      }
      Decoder decode(section.bytes);
      decode(values...);
      id.require(decode.is_whole());
      return true;
    }
    return false;
  }

  // Of that name and that version.
  bool has(const SectionId& id) const {
    return std::ranges::any_of(list_, [&](const Section& section) {
      return section.name == id.name && section.version == id.version;
    });
  }

  void erase(const SectionId& id) {
    std::erase_if(list_, [&](const Section& section) { return section.name == id.name; });
  }
  void keep_only(const SectionId& id) {
    std::erase_if(list_, [&](const Section& section) { return section.name != id.name; });
  }

  static auto fields(auto& self) { return std::tie(self.list_); }

 private:
  struct Section {
    std::string name;
    uint32_t version = 0;
    std::string bytes;

    static auto fields(auto& self) { return std::tie(self.name, self.version, self.bytes); }
  };

  std::vector<Section> list_;
};

}  // namespace adarare
