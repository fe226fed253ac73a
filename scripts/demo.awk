# Prints the controller's log for scripts/demo. Rows from before `since_ms` are an earlier run's.
#   view=windows  a line for each window after number `after`
#   view=arms     how often each arm was chosen, and what it earned

function field(name) { return $column[name] }

BEGIN {
  FS = ","
  arm_count = split("fast havoc,dictionary,comparisons,exploit,explore,delegate", arm_names)
}

NR == 1 {
  for (i = 1; i <= NF; i++) column[$i] = i
  width = NF
  next
}

NF != width || field("ts_ms") < since_ms + 0 { next }

{
  arm = field("arm_id") + 1
  windows[arm]++
  new_bits[arm] += field("delta_bits")
  rewards[arm] += field("reward")
}

view == "windows" && field("window") > after + 0 {
  if (field("window") % 20 == 1) {
    printf "%6s  %-18s %7s %8s %6s %6s  %s\n",
      "window", "arm", "runs/s", "new bits", "edges", "reward", "next"
  }
  label = "A" arm " " arm_names[arm]
  if (field("effective_arm") != field("arm_id")) label = label " to A" (field("effective_arm") + 1)
  printf "%6d  %-18s %7d %8d %6d %6.3f  A%d (%s)\n", field("window"), label,
    field("execs") / field("time_sec"), field("delta_bits"), field("edges"), field("reward"),
    field("next_arm") + 1, field("reason")
}

END {
  if (view != "arms") exit
  printf "%-15s %7s %9s %12s\n", "Arms chosen", "windows", "new bits", "mean reward"
  for (arm = 1; arm <= arm_count; arm++) {
    printf "A%d %-12s %7d %9d %12s\n", arm, arm_names[arm], windows[arm], new_bits[arm],
      windows[arm] ? sprintf("%.3f", rewards[arm] / windows[arm]) : "-"
  }
}
