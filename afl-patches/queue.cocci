// Scales each entry's chance of being picked. The hook goes where the chances are about to be
// sorted into the alias table, because every power schedule passes that point.
//
// expect 1 adarare_weigh_queue in src/afl-fuzz-queue.c create_alias_table

@weigh@
symbol P;
type index;
identifier entry;
statement small, large;
@@
+ adarare_weigh_queue(afl, P);
  for (index entry = ...; ...; ...) {
    if (P[entry] < 1) small else large
  }
