#!/bin/bash -eu
# The flags are lists of words.
# shellcheck disable=SC2086
$CC $CFLAGS -c settings.c
$AR rc libsettings.a settings.o
for harness in line_fuzzer text_fuzzer; do
  $CC $CFLAGS $harness.c libsettings.a $LIB_FUZZING_ENGINE -o "$OUT/$harness"
done
cp settings.dict text_fuzzer.options "$OUT"
