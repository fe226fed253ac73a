"""Prints a random C program that shuffles pointers, and never touches invalid memory.

Usage: pointer_programs.py FUNCTIONS SHARING SEED
"""

import random
import sys

GROUP_SIZE = 12
GLOBALS_IN_GROUP = 4

PRELUDE = """
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef struct node node;
typedef node* function(node*, node**);
struct node { node* left; long number; node* right; node* items[3]; function* action; };
static unsigned state = 1, fuel, depth;
static jmp_buf* handler;
__attribute__((noinline)) static unsigned pick(unsigned n) {
  return (state = state * 1103515245 + 12345) / 65536 % n;
}
__attribute__((noinline, optnone)) static void probe(int key, void* pointer) {}
"""


class Writer:
    """Functions come in groups that share globals. `sharing` is the chance that a call hands
    pointers to another group; at 1, most pointers may point to objects of every group."""

    def __init__(self, functions: int, sharing: float, seed: int) -> None:
        self.random = random.Random(seed)
        self.groups = max(1, functions // GROUP_SIZE)
        self.sharing = sharing
        self.group = self.index = self.probes = 0

    def choose(self, *options: str) -> str:
        return self.random.choice(options)

    def numbered_global(self, prefix: str) -> str:
        return f"{prefix}{self.group}_{self.random.randrange(GLOBALS_IN_GROUP)}"

    def variable(self) -> str:
        return self.choose("p", "q", "r", "*out", "*alias", self.numbered_global("g"), "copy.left")

    def place(self) -> str:
        if self.random.random() < 0.75:
            return self.variable()
        field = self.choose("left", "right", "items[1]", "items[pick(3)]")
        return f"({self.variable()})->{field}"

    def value(self) -> str:
        return f"&{self.numbered_global('n')}" if self.random.random() < 0.3 else self.place()

    def callee(self) -> str:
        recursive = self.random.random() < 0.03 or self.index == GROUP_SIZE - 1
        index = self.random.randrange(self.index if recursive else self.index + 1, GROUP_SIZE)
        return f"f{self.group}_{index}"

    def call(self) -> str:
        slot = self.choose("&q", "&r", "out", f"&{self.numbered_global('g')}", "&p->right")
        callee = self.callee() if self.random.random() < 0.9 else f"({self.variable()})->action"
        if self.group + 1 < self.groups and self.random.random() < 0.2:
            other = self.random.randrange(self.group + 1, self.groups)
            if self.random.random() >= self.sharing:
                return f"f{other}_0(g{other}_0, &g{other}_1);"
            callee = f"f{other}_{self.random.randrange(GROUP_SIZE)}"
        return f"{self.choose('p', 'q', 'r')} = {callee}({self.value()}, {slot});"

    def statement(self, depth: int) -> str:
        kind = self.random.randrange(20 if depth < 2 else 16)
        if kind < 4:
            return f"{self.place()} = {self.value()};"
        if kind < 8:
            self.probes += 1
            return f"probe({self.probes}, {self.place()});"
        if kind < 11:
            return self.call()
        if kind < 13:
            return (f"{{ node* made = malloc(sizeof(node)); *made = {self.numbered_global('n')}; "
                    f"{self.variable()} = made; }}")
        if kind < 16:
            return self.choose(
                f"alias = {self.choose('&q', '&r', 'out', '&copy.left')};",
                f"copy = *({self.variable()});",
                "memmove(p, q, sizeof(node));",
                f"p = *(node**)((uintptr_t)({self.variable()}) + 2 * sizeof(node*));",
                f"p->action = {self.callee()};",
                "if (!pick(4)) { --depth; return q; }",
                "if (handler && !pick(8)) longjmp(*handler, 1);")
        if kind < 19:
            return f"if (pick(2)) {self.block(depth + 1, 2)} else {self.block(depth + 1, 1)}"
        return f"for (int i = pick(3); i > 0; --i) {self.block(depth + 1, 2)}"

    def block(self, depth: int, length: int) -> str:
        return "{\n" + "\n".join(self.statement(depth) for _ in range(length)) + "\n}"

    def program(self) -> str:
        lines = [PRELUDE]
        for group in range(self.groups):
            lines += [f"static function f{group}_{i};" for i in range(GROUP_SIZE)]
            for i in range(GLOBALS_IN_GROUP):
                own = f"&n{group}_{i}"
                fields = f"{own}, 0, {own}, {{{own}, {own}, {own}}}, f{group}_{GROUP_SIZE - 1}"
                lines.append(f"static node n{group}_{i} = {{{fields}}}, *g{group}_{i} = {own};")
        for self.group in range(self.groups):
            for self.index in range(GROUP_SIZE):
                lines += [f"static node* f{self.group}_{self.index}(node* p, node** out) {{",
                          "if (fuel == 0 || depth > 8) return p;", "--fuel, ++depth;",
                          f"node *q = p, *r = p, **alias = &q, copy = n{self.group}_0;",
                          self.block(0, self.random.randrange(2, 9)), "--depth; return r; }"]
        lines.append("int main(void) { jmp_buf landing; for (int round = 0; round < 50; ++round) {"
                     "fuel = 200, depth = 0, handler = &landing; if (setjmp(landing)) continue;")
        lines += [f"g{group}_2 = f{group}_{i}(g{group}_0, &g{group}_1);"
                  for group in range(self.groups) for i in (0, 1, 2)]
        return "\n".join(lines) + "\n}}\n"


if __name__ == "__main__":
    print(Writer(int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])).program())
