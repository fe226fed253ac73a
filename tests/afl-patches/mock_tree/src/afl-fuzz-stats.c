#include "afl-fuzz.h"

void write_stats_file(FILE* stats) { fclose(stats); }

void write_diary(FILE* diary) { fclose(diary); }

void show_stats_normal(void) { fflush(0); }
