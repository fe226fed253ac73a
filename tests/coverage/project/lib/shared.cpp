template <typename Number>
Number larger(Number left, Number right) {
  return left > right ? left : right;
}

extern "C" int shared(int value) { return larger(value, 0) + larger<long>(0, value); }
