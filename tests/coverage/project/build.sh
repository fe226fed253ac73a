#!/bin/bash -eu
# shellcheck disable=SC2086,SC2016
# A configure test, a generator's output, an object with no code, and a tool.
$CC $CFLAGS -Werror tools/cli.c -o cli && ./cli
echo 'int generated(void) { return 1; }' > "$WORK/generated.c"
echo 'int table[] = {1};' > table.c
$CC $CFLAGS -c lib/parse.c "$WORK/generated.c" table.c
for folder in a b; do (cd lib/$folder && $CC $CFLAGS -c util.c); done
$CC $CFLAGS -c lib/orphan.cpp tests/support.c
$AR qc libparse.a table.o parse.o lib/a/util.o lib/b/util.o generated.o
$AR qcT libthin.a orphan.o support.o
$CC $CFLAGS -shared -fPIC lib/shared.cpp -o "$OUT/libshared.so"
$CC $CFLAGS parse_fuzzer.c libparse.a $LIB_FUZZING_ENGINE -o "$OUT/parse_fuzzer"
$CC $CFLAGS reader.c -L"$OUT" -lshared -Wl,-rpath,'$ORIGIN' -o "$OUT/reader"
[ "$SANITIZER" = coverage ] && [ -z "$(find .. -name '*.profraw')" ]
