#!/bin/sh
# manpage.sh PROGRAM: prints the manual page, made from the program's own help so that the two cannot differ.
set -eu
program=$1

# Turns lines of "  term  description" into tagged paragraphs.
entries() {
    sed -nE 's/-/\\-/g; s/^  ([^ ]+( [^ ]+)*)  +(.*)/.TP\n.B \1\n\\\&\3/p'
}

cat <<EOF
.TH CGSCENE 1 "" "$("$program" --version)"
.SH NAME
cgscene \- import, validate, preview and export 3D scenes
.SH SYNOPSIS
.B cgscene
COMMAND [ARGUMENTS]
.SH COMMANDS
EOF
"$program" --help | entries
echo .SH OPTIONS
for command in $("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p'); do
    options=$("$program" "$command" --help | entries)
    [ -z "$options" ] || printf '.SS %s\n%s\n' "$command" "$options"
done
cat <<'EOF'
.SH EXIT STATUS
0 for success, 1 for a rejected input, a failed export or a difference, 2 for wrong usage.
.SH SEE ALSO
The manual in share/doc/cgscene of the installation.
EOF
