// C++ features, each called from two sites with different objects. The file is compiled twice, with
// and without SECOND_UNIT, so that its inline functions and templates arrive in two COMDAT groups.
#include <cstdio>

#define KEPT __attribute__((noinline))

KEPT inline int inline_counter(const int* x) {
  static int total = std::puts("initialised once");
  return total += *x;
}

template <typename Number>
KEPT Number templated(const Number* x) {
  return *x > 3 ? *x : -*x;
}

int from_second_unit(const int* x);

#ifdef SECOND_UNIT

int from_second_unit(const int* x) { return inline_counter(x) + templated(x); }

#else

namespace {

int left = 3;
int right = 4;

struct Guard {
  const int* value;
  KEPT explicit Guard(const int* x) : value(x) { std::printf("enter %d\n", *value); }
  KEPT ~Guard() { std::printf("leave %d\n", *value); }
};

KEPT void thrower(const int* x) {
  const Guard guard(x);
  if (*x % 2 == 1) throw int{*x};
  throw "text";
}

KEPT int catcher(const int* x) {
  try {
    const Guard guard(&right);
    thrower(x);
  } catch (int number) {
    return number;
  }
  return 0;
}

struct Shape {
  virtual int area(const int* side) const = 0;
};
struct Square : Shape {
  KEPT int area(const int* side) const override { return *side * *side; }
};
struct Broken : Shape {
  KEPT int area(const int* side) const override {
    if (*side > 3) throw int{-*side};
    return 0;
  }
};

const Guard global_guard(&left);

}  // namespace

int main(int argc, char** /*argv*/) {
  left += argc - 1;
  right += argc - 1;
  std::printf("%d\n", inline_counter(&left));
  std::printf("%d\n", from_second_unit(&right));
  std::printf("%d\n", templated(&left));

  const Square square;
  const Broken broken;
  const Shape* volatile shapes[] = {&square, &broken};
  try {
    std::printf("%d\n", catcher(&left));
    std::printf("%d\n", catcher(&right));
  } catch (const char* text) {
    std::puts(text);
  }
  for (const Shape* shape : shapes) {
    try {
      std::printf("%d\n", shape->area(&left));
      std::printf("%d\n", shape->area(&right));
    } catch (int number) {
      std::printf("caught %d\n", number);
    }
  }
  return 0;
}

#endif
