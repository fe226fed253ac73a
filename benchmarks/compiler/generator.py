"""Writes C programs of any size, to show how the cost of a link grows.

Each file is a small tree-building parser of about 1,000 edges, with heap, stack and global nodes,
and callbacks. All files share some helpers and one table of pointers. As in real C programs, that
table mixes up the objects of all of them, which is what makes a points-to analysis expensive.
"""

import random
from pathlib import Path

FUNCTIONS_PER_FILE = 50
STATEMENTS_PER_FUNCTION = 7

HEADER = """
#include <stdlib.h>
#include <string.h>
struct input { const unsigned char* at; int left; };
struct node {
  int kind;
  struct node *next, *child;
  char* text;
  int (*visit)(struct node*, struct input*);
};
#define APART __attribute__((noinline))
int next(struct input* in);
int checksum(const char* text);
void remember(int key, void* value);
void* recall(int key);
"""

SHARED = """
#include <stdio.h>
static void* table[256];
APART int next(struct input* in) { return in->left > 0 ? (--in->left, *in->at++) : 0; }
APART int checksum(const char* text) {
  int sum = 0;
  while (text && *text) sum = sum * 3 % 251 + *text++;
  return sum;
}
APART void remember(int key, void* value) { table[key & 255] = value; }
APART void* recall(int key) { return table[key & 255]; }
int main(int argc, char** argv) {
  struct input in = {(const unsigned char*)argv[argc - 1], (int)strlen(argv[argc - 1])};
  int sum = 0;
  CALLS
  printf("%d\\n", sum);
}
"""

# Weights and statements. Every call is behind a byte of input, so that each run ends.
STATEMENTS = [
    (30, "if (next(in) > {byte}) sum += {callee}({argument}, in);"),
    (15, "if (next(in) == {byte}) {{ struct node* n = calloc(1, sizeof *n); n->kind = sum;"
         " n->next = p->child; p->child = n; }}"),
    (12, "for (struct node* n = p->child; n; n = n->next) if (n->kind == {byte}) sum += next(in);"),
    (10, "switch (next(in)) {{ case {byte}: sum += checksum(p->text); break;"
         " case 0: return sum; case 300 - {byte}: p->kind = next(in); }}"),
    (8, 'if (next(in) == {byte}) p->text = strdup("{callee}");'),
    (8, "if (p->child && next(in) > {byte}) sum += {callee}(p->child, in);"),
    (6, "if (next(in) == {byte}) {{ local = *p; sum += {callee}(&local, in); }}"),
    (4, "if (next(in) == {byte}) p->visit = {callee};"),
    (3, "if (p->visit && next(in) == {byte}) sum += p->visit(p, in);"),
    (3, "if (next(in) == {byte}) sum += {other_file}(in);"),
    (0.5, "if (next(in) == {byte}) remember(sum, p->child);"),
    (0.5, "if (next(in) == {byte}) p->next = recall(sum);"),
]


def write_file(number: int) -> str:
    """The same text for the same number, whatever the size of the program."""
    chance = random.Random(number)
    weights, statements = zip(*STATEMENTS)
    others = [f"parse{chance.randrange(number + 1)}" for _ in range(3)]
    lines = [HEADER, "static struct node roots[2], spare;"]
    lines += [f"int {name}(struct input*);" for name in others]
    lines.append("APART static int step0(struct node* p, struct input* in) {"
                 " return p->kind = next(in); }")
    for function in range(1, FUNCTIONS_PER_FILE + 1):
        lines.append(f"APART static int step{function}(struct node* p, struct input* in) {{")
        lines.append("  struct node local = {0};\n  int sum = 0;")
        for statement in chance.choices(statements, weights, k=STATEMENTS_PER_FUNCTION):
            lines.append("  " + statement.format(
                byte=chance.randrange(1, 128), callee=f"step{chance.randrange(function)}",
                argument=chance.choice(["p", "p", "&local", "&spare"]),
                other_file=chance.choice(others)))
        lines.append(f"  return next(in) ? step{function - 1}(p, in) + sum : sum;\n}}")
    lines.append(f"APART int parse{number}(struct input* in) {{"
                 f" return step{FUNCTIONS_PER_FILE}(&roots[next(in) & 1], in); }}")
    return "\n".join(lines) + "\n"


def write_program(folder: Path, files: int) -> list[Path]:
    """Programs of different sizes may share a folder, and then share their files."""
    calls = "".join(f"int parse{number}(struct input*);\n"
                    f"  if (next(&in) % {files} == {number}) sum += parse{number}(&in);\n  "
                    for number in range(files))
    texts = {folder / f"part{number}.c": write_file(number) for number in range(files)}
    texts[folder / f"main{files}.c"] = HEADER + SHARED.replace("CALLS", calls)
    for path, text in texts.items():
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
    return list(texts)
