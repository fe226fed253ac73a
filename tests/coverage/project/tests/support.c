int test_support(void) { return 1; }
