// Has its own meanings for the names of library functions.
int puts(const char*);

static volatile double seen;

__attribute__((noinline, used)) static void getenv(double value) { seen += value; }
__attribute__((used)) static volatile long shmat = 3;
__attribute__((noinline, used)) static float atoi(void) { return seen; }
__attribute__((noinline, used)) static int strcmp(const char* a, const char* b) { return a < b; }

int main(int count, char** words) {
  getenv(count + shmat);
  if (count == 4242 || strcmp(words[0], (const char*)8)) return 1;
  puts(atoi() == 4 ? "four" : "other");
  return 0;
}
