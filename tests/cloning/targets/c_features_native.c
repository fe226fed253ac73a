// The part of c_features.c that link-time optimisation cannot see.
int called_natively(int* x);
int __real_wrapped(int* x);

int overridden(int* x) { return *x + 100; }
int __wrap_wrapped(int* x) { return __real_wrapped(x) + 1000; }
int call_natively(int* x) { return called_natively(x); }
