# Turns a command's --help into a manual page. Its first line is the summary, and a line of one word
# and a colon starts a section. The rest keeps its layout.
function roff(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  return "\\&" text
}

NR == 1 {
  printf ".TH %s 1 \"\" \"%s\"\n.SH NAME\n%s \\- %s\n", toupper(name), version, name, $0
  next
}
/^Usage: / { print ".SH SYNOPSIS\n.nf\n" roff(substr($0, length("Usage: ") + 1)); next }
/^[A-Za-z]+:$/ { print ".SH " toupper(substr($0, 1, length($0) - 1)) "\n.nf"; next }
{ print NF ? roff($0) : "" }
END { print ".fi\n.SH SEE ALSO\n" roff(see_also) }
