// Shows the current arm in fuzzer_stats, and at the end of the status screen's last line.
//
// expect 1 adarare_write_stats in src/afl-fuzz-stats.c write_stats_file
// expect 1 adarare_show_status in src/afl-fuzz-stats.c show_stats_normal

@stats_file@
expression file;
@@
  write_stats_file(...) {
    <...
+   adarare_write_stats(file);
    fclose(file);
    ...>
  }

@screen@
@@
  show_stats_normal(...) {
    <...
+   adarare_show_status();
    fflush(0);
    ...>
  }
