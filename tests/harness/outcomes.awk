# Sums up the outcomes that conftest.py records, each as OUTCOME, CASE and REASON.
BEGIN { FS = "\t" }
{ count[$1]++ }
$1 == "skipped" { print $2 ": " $3 | "sort" }
$1 == "failed" || $1 == "error" { failures = failures "FAILED " $2 "\n" }
END {
  close("sort")
  if (NR) printf "%spytest: %d passed, %d failed, %d skipped\n", failures, count["passed"],
                 count["failed"] + count["error"], count["skipped"]
}
