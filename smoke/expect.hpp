#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace reproof::smoke {

/// A value as a failure shows it. Takes optionals, vectors and whatever a stream can print.
template <class T>
std::string shown(const T& value) {
  std::ostringstream text;
  if constexpr (std::is_same_v<T, std::nullopt_t>) {
    text << "nothing";
  } else if constexpr (requires { value.has_value(); }) {
    text << (value ? shown(*value) : shown(std::nullopt));
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    text << '"' << value << '"';
  } else if constexpr (requires { value.begin(); }) {
    const char* separator = "";
    text << '[';
    for (const auto& element : value) text << std::exchange(separator, ", ") << shown(element);
    text << ']';
  } else {
    text << std::boolalpha << value;
  }
  return text.str();
}

/// The conditions of one check. It keeps every one that is not met, in order.
class Expect {
 public:
  Expect& that(bool holds, std::string_view otherwise) {
    if (!holds) problems_.emplace_back(otherwise);
    return *this;
  }

  template <class Actual, class Expected>
  Expect& equal(std::string_view what, const Actual& actual, const Expected& expected) {
    if (actual == expected) return *this;
    return that(false, std::string(what) + " is " + shown(actual) + ", expected " + shown(expected));
  }

  Expect& also(const Expect& other) {
    problems_.insert(problems_.end(), other.problems_.begin(), other.problems_.end());
    return *this;
  }

  [[nodiscard]] const std::vector<std::string>& problems() const { return problems_; }

 private:
  std::vector<std::string> problems_;
};

}  // namespace reproof::smoke
