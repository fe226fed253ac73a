// Virtual calls, new, casts and exceptions.

#include "probe.h"

namespace {

struct Shape {
  virtual ~Shape() = default;
  virtual int* area(int line) = 0;
  virtual int* name(int line) { return &c; }
};

struct Circle : Shape {
  int* area(int line) override { return &a; }
};

struct Label {
  virtual ~Label() = default;
  virtual int* text(int line) = 0;
  int* font = &c;
};

struct Square : Shape, Label {
  int* area(int line) override { return side; }
  int* text(int line) override { return side; }
  int* side = &b;
};

CASE void virtual_calls_follow_the_object() {
  Shape* circle = new Circle;  // site circle
  PROBE(circle);               // => circle
  PROBE(circle->area(0));      // => a
  PROBE(circle->name(0));      // => c
  delete circle;

  Square square;
  Label* label = &square;
  PROBE(label->text(0));               // => b
  PROBE(dynamic_cast<Shape*>(label));  // => square
}

struct Counter {
  virtual int* up() { return &a; }
  int* down() { return &b; }
};

CASE void members_may_be_called_through_pointers() {
  Counter counter;
  int* (Counter::*member)() = one != 0 ? &Counter::up : &Counter::down;
  PROBE((counter.*member)());  // => a b
}

struct Failure {
  int* culprit;
};

int* progress;

CASE void fail() {
  progress = &b;
  if (one != 0) throw Failure{&c};  // site failure
  progress = &a;
}

CASE void exceptions_carry_pointers_and_skip_stores() {
  progress = &a;
  try {
    fail();
    PROBE(progress);  // => a b, flow a
  } catch (const Failure& failure) {
    PROBE(progress);         // => a b
    PROBE(&failure);         // => failure ...
    PROBE(failure.culprit);  // => c ...
  }
  try {
    throw &b;              // NOLINT(misc-throw-by-value-catch-by-reference)
  } catch (int* thrown) {  // NOLINT(misc-throw-by-value-catch-by-reference)
    PROBE(thrown);         // => b ...
  }
}

CASE void arrays_and_lambdas_hold_pointers() {
  auto* failures = new Failure[one + 1];  // site array
  failures[one].culprit = &a;
  const auto get = [failures] { return failures[1].culprit; };
  PROBE(failures);  // => array
  PROBE(get());     // => a
  delete[] failures;
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  virtual_calls_follow_the_object();
  members_may_be_called_through_pointers();
  exceptions_carry_pointers_and_skip_stores();
  arrays_and_lambdas_hold_pointers();
}
